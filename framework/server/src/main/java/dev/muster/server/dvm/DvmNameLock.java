package dev.muster.server.dvm;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.dvm.DvmFolder;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Errno;
import dev.muster.posix.Libc;
import dev.muster.posix.io.StandardStreams;
import dev.muster.posix.process.ProcessTable;
import dev.muster.posix.process.ThisProcess;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The hold of a DVM on its name: a lock on a file that gives its process id. The kernel frees it if the DVM dies. */
public final class DvmNameLock {
    private static final int EXCLUSIVE = 2;
    private static final int NO_WAIT = 4;

    private final DvmFolder folder;
    private final String name;
    private final int lock;

    private DvmNameLock(DvmFolder folder, String name, int lock) {
        this.folder = folder;
        this.name = name;
        this.lock = lock;
    }

    /** Takes the name, or refuses. */
    static DvmNameLock take(DvmFolder folder, String name) {
        Path socket = folder.socket(name);
        create(folder);
        return inTurn(folder, () -> {
            int lock = tryLock(folder, name);
            if (lock < 0) {
                throw new Refusal(
                        "you have a DVM '" + name + "' already (pid " + pid(folder, name) + ")",
                        "Use it, choose another --name, or end it with 'muster dvm stop --name " + name + "'.");
            }
            if (socket.toFile().delete()) {
                sayDead(name);
            }
            Libc.FTRUNCATE.require(lock, 0);
            Descriptors.writeFully(lock, Bytes.utf8(Integer.toString(ThisProcess.id())));
            return new DvmNameLock(folder, name, lock);
        });
    }

    /** Removes the files of dead DVMs, says so, and returns the names of the living. */
    public static List<String> sweep(DvmFolder folder) {
        return !folder.exists()
                ? List.of()
                : inTurn(folder, () -> {
                    List<String> living = new ArrayList<>();
                    for (String name : folder.names()) {
                        int lock = tryLock(folder, name);
                        if (lock < 0) {
                            living.add(name);
                        } else {
                            new DvmNameLock(folder, name, lock).remove();
                            sayDead(name);
                        }
                    }
                    return living;
                });
    }

    /** Returns 0 if the DVM has gone. */
    public static int pid(DvmFolder folder, String name) {
        return Integer.parseInt("0" + ProcessTable.read(folder.lock(name).toString()));
    }

    void release() {
        try {
            DvmNameLock _ = inTurn(folder, () -> {
                remove();
                return this;
            });
        } catch (Refusal e) {
            // Somebody has removed the folder, and the files with it.
        }
    }

    private void remove() {
        // A DVM whose files somebody removed must leave those of its successor.
        if (ProcessTable.read("/proc/self/fd/" + lock)
                .equals(ProcessTable.read(folder.lock(name).toString()))) {
            for (Path file : List.of(folder.socket(name), folder.log(name), folder.lock(name))) {
                file.toFile().delete();
            }
        }
        Descriptors.close(lock);
    }

    private static void sayDead(String name) {
        System.err.print(
                StandardStreams.prefixed("the DVM '" + name + "' had died, and its leftovers are now removed"));
    }

    private static void create(DvmFolder folder) {
        try {
            Files.createDirectory(
                    folder.path(), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } catch (FileAlreadyExistsException e) {
            boolean _ = folder.exists();
        } catch (IOException e) {
            throw folder.unusable("it cannot be made");
        }
    }

    /** Returns the locked file, or -1 if the DVM lives. */
    private static int tryLock(DvmFolder folder, String name) {
        int lock = open(folder.lock(name));
        int result = Libc.FLOCK.attempt(lock, EXCLUSIVE | NO_WAIT);
        if (result == 0) {
            return lock;
        }
        Descriptors.close(lock);
        if (result != -Errno.EAGAIN) {
            throw new Errno("flock", -result);
        }
        return -1;
    }

    /** Locks are tried and removed by one process at a time, so that a look at one is never taken for a DVM. */
    private static <T> T inTurn(DvmFolder folder, Supplier<T> step) {
        try {
            int turn = open(folder.path().resolve("turn"));
            try {
                Libc.FLOCK.require(turn, EXCLUSIVE);
                return step.get();
            } finally {
                Descriptors.close(turn);
            }
        } catch (Errno e) {
            throw folder.unusable(Errno.describe(e.number()));
        }
    }

    private static int open(Path file) {
        return Descriptors.open(Bytes.utf8(file.toString()), Descriptors.READ_WRITE | Descriptors.CREATE);
    }
}
