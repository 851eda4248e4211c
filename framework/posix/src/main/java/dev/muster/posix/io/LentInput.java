package dev.muster.posix.io;

import dev.muster.posix.Descriptors;
import dev.muster.posix.Errno;
import dev.muster.posix.Libc;
import dev.muster.posix.Native;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;

/** The standard input of a DVM's client, which a rank of its job inherits in place of this process's own. Any thread may call. */
public final class LentInput {
    private static final int F_DUPFD_CLOEXEC = 1030;
    private static final int FIRST_FREE = 3;
    private static final int SEEK_SET = 0;
    private static final int CLOSED = -1;

    /** Guards each descriptor too, so that no rank gets a number that has been closed and used again. */
    private static final Map<String, LentInput> BY_JOB = new HashMap<>();

    private int descriptor;
    private String job = "";

    /** Takes the descriptor over. */
    public LentInput(int descriptor) {
        this.descriptor = descriptor;
    }

    /** Returns a copy of the input that was lent to the job of this id, for the caller to close. */
    public static OptionalInt copyFor(String job) {
        synchronized (BY_JOB) {
            LentInput input = BY_JOB.get(job);
            return input == null
                    ? OptionalInt.empty()
                    : OptionalInt.of(Libc.FCNTL.require(input.descriptor, F_DUPFD_CLOEXEC, FIRST_FREE));
        }
    }

    public void lendTo(String jobId) {
        synchronized (BY_JOB) {
            job = jobId;
            BY_JOB.put(job, this);
        }
    }

    /** Moves the place in a regular file. */
    public void seek(long position) throws IOException {
        synchronized (BY_JOB) {
            if (Libc.LSEEK.call(descriptor, position, SEEK_SET) < 0) {
                throw new IOException(Errno.describe(Native.errno()));
            }
        }
    }

    public void close() {
        synchronized (BY_JOB) {
            BY_JOB.remove(job, this);
            if (descriptor != CLOSED) {
                Descriptors.close(descriptor);
                descriptor = CLOSED;
            }
        }
    }
}
