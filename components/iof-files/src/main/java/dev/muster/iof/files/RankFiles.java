package dev.muster.iof.files;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.posix.DescriptorLimit;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Errno;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.SequencedMap;

/** The ranks' files, of which those used last are kept open. Its calls block, and refuse what fails. */
final class RankFiles {
    static final int MAX_OPEN = 32;

    /** Without NONBLOCK, opening a named pipe that nobody reads would hang. */
    private static final int FLAGS =
            Descriptors.WRITE_ONLY | Descriptors.CREATE | Descriptors.APPEND | Descriptors.NONBLOCK;

    private final Bytes prefix;
    private final int job;
    private final int digits;
    private final SequencedMap<Integer, Integer> descriptorOfRank = new LinkedHashMap<>();

    private RankFiles(Bytes prefix, int job, int size) {
        this.prefix = prefix;
        this.job = job;
        this.digits = Integer.toString(size).length();
    }

    /** Makes the folders, and a file for every rank, which is empty unless the job is resumed. */
    static RankFiles create(Bytes prefix, int job, int size, boolean resumed, OptionalInt umask) {
        DescriptorLimit.reserve(Math.min(size, MAX_OPEN));
        int folderError = makeFolders(prefix, umask);
        RankFiles files = new RankFiles(prefix, job, size);
        for (int rank = 0; rank < size; rank++) {
            try {
                if (umask.isPresent()) {
                    createUnder(umask.getAsInt(), files.path(rank));
                }
                files.open(rank, resumed ? FLAGS : FLAGS | Descriptors.TRUNCATE);
            } catch (Errno e) {
                files.close();
                int error = e.number() == Errno.ENOENT && folderError != 0 ? folderError : e.number();
                throw new Refusal(
                        "cannot create " + files.path(rank) + ": " + Errno.describe(error),
                        "Give --output-filename a prefix in a folder that you can write to.");
            }
        }
        return files;
    }

    /**
     * Gives a new file the mode that another process's umask would, except that its owner can always use it. A failure shows
     * when the file is opened.
     */
    private static void createUnder(int umask, Bytes file) {
        try (Memory memory = new Memory()) {
            long path = memory.string(file);
            int mode = 0600 | (0066 & ~umask);
            int created =
                    Libc.OPEN.attempt(path, Descriptors.CREATE | Descriptors.EXCLUSIVE | Descriptors.CLOEXEC, mode);
            if (created >= 0) {
                Descriptors.close(created);
                Libc.CHMOD.call(path, mode);
            }
        }
    }

    /** Returns the error of the first folder that is missing and cannot be made, or zero. */
    private static int makeFolders(Bytes prefix, OptionalInt umask) {
        try (Memory memory = new Memory()) {
            for (int slash = prefix.indexOf('/', 1); slash >= 0; slash = prefix.indexOf('/', slash + 1)) {
                long folder = memory.string(prefix.slice(0, slash));
                int mode = 0700 | (0077 & ~umask.orElse(0));
                int result = Libc.MKDIR.attempt(folder, mode);
                if (result == 0 && umask.isPresent()) {
                    Libc.CHMOD.call(folder, mode);
                }
                if (result < 0 && Libc.ACCESS.attempt(folder, 0) < 0) {
                    return -result;
                }
            }
        }
        return 0;
    }

    void append(int rank, Bytes data) {
        try {
            Integer kept = descriptorOfRank.get(rank);
            int descriptor = kept == null ? open(rank, FLAGS) : kept;
            descriptorOfRank.putLast(rank, descriptor);
            Descriptors.writeFully(descriptor, data);
        } catch (Errno e) {
            throw lost(rank, e.number());
        }
    }

    void close() {
        if (!descriptorOfRank.isEmpty()) {
            try {
                closeOldest();
            } finally {
                close();
            }
        }
    }

    private int open(int rank, int flags) {
        if (descriptorOfRank.size() == MAX_OPEN) {
            closeOldest();
        }
        int descriptor = Descriptors.open(path(rank), flags);
        descriptorOfRank.put(rank, descriptor);
        return descriptor;
    }

    /** NFS may tell of a full disk or quota only now. Linux frees the descriptor even then, so there is no retry. */
    private void closeOldest() {
        Map.Entry<Integer, Integer> oldest = requireNonNull(descriptorOfRank.pollFirstEntry());
        if ((int) Libc.CLOSE.call(oldest.getValue()) < 0) {
            throw lost(oldest.getKey(), Native.errno());
        }
    }

    private Bytes path(int rank) {
        String number = Integer.toString(rank);
        return prefix.concat(Bytes.utf8("." + job + "." + "0".repeat(digits - number.length()) + number));
    }

    private Refusal lost(int rank, int error) {
        return new Refusal(
                "cannot write to " + path(rank) + ": " + Errno.describe(error),
                "Output was lost. Free some room, or give --output-filename another place.");
    }
}
