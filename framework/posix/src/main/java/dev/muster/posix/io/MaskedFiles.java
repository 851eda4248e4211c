package dev.muster.posix.io;

import dev.muster.core.Bytes;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Errno;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import dev.muster.posix.process.DescriptorLimit;
import dev.muster.services.UserFiles;
import java.io.IOException;
import java.util.OptionalInt;

/** Makes files as a process with the given umask would, or as this one does if none is given. */
public final class MaskedFiles implements UserFiles {
    /** Without NONBLOCK, opening a named pipe that nobody reads would hang. */
    private static final int FLAGS =
            Descriptors.WRITE_ONLY | Descriptors.CREATE | Descriptors.APPEND | Descriptors.NONBLOCK;

    private final OptionalInt umask;

    public MaskedFiles(OptionalInt umask) {
        this.umask = umask;
        DescriptorLimit.reserveWhatFits(MAX_OPEN);
    }

    @Override
    public OpenFile create(Bytes path) throws IOException {
        return open(path, FLAGS | Descriptors.TRUNCATE);
    }

    @Override
    public OpenFile append(Bytes path) throws IOException {
        return open(path, FLAGS);
    }

    private OpenFile open(Bytes path, int flags) throws IOException {
        try (Memory memory = new Memory()) {
            long name = memory.string(path);
            int descriptor = tryToOpen(name, flags);
            if (descriptor == -Errno.ENOENT) {
                makeFolders(path, memory);
                descriptor = tryToOpen(name, flags);
            }
            if (descriptor < 0) {
                throw new IOException(Errno.describe(-descriptor));
            }
            return new Opened(descriptor);
        }
    }

    /** The owner can always use a new file, whatever the umask. */
    private int tryToOpen(long name, int flags) {
        if (umask.isPresent()) {
            int mode = 0600 | (0066 & ~umask.getAsInt());
            int created = Libc.OPEN.attempt(name, flags | Descriptors.EXCLUSIVE | Descriptors.CLOEXEC, mode);
            if (created >= 0) {
                Libc.CHMOD.call(name, mode);
                return created;
            }
        }
        return Libc.OPEN.attempt(name, flags | Descriptors.CLOEXEC, 0666);
    }

    private void makeFolders(Bytes path, Memory memory) throws IOException {
        for (int slash = path.indexOf('/', 1); slash >= 0; slash = path.indexOf('/', slash + 1)) {
            long folder = memory.string(path.slice(0, slash));
            int mode = 0700 | (0077 & ~umask.orElse(0));
            int result = Libc.MKDIR.attempt(folder, mode);
            if (result == 0 && umask.isPresent()) {
                Libc.CHMOD.call(folder, mode);
            }
            if (result < 0 && Libc.ACCESS.attempt(folder, 0) < 0) {
                throw new IOException(Errno.describe(-result));
            }
        }
    }

    private static final class Opened implements OpenFile {
        private static final int CLOSED = -1;

        private int descriptor;

        Opened(int descriptor) {
            this.descriptor = descriptor;
        }

        @Override
        public void write(Bytes data) throws IOException {
            try {
                Descriptors.writeFully(descriptor, data);
            } catch (Errno e) {
                throw new IOException(Errno.describe(e.number()), e);
            }
        }

        /** Linux frees the descriptor even if this fails, so there is no retry. */
        @Override
        public void close() throws IOException {
            int open = descriptor;
            descriptor = CLOSED;
            if (open != CLOSED && (int) Libc.CLOSE.call(open) < 0) {
                throw new IOException(Errno.describe(Native.errno()));
            }
        }
    }
}
