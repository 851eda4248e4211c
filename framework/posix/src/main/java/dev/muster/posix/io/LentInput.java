package dev.muster.posix.io;

import dev.muster.posix.Descriptors;
import dev.muster.posix.Errno;
import dev.muster.posix.Libc;
import dev.muster.posix.Native;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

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

    /** Returns the input that has been lent to the job of this id, if one has. */
    public static @Nullable LentInput of(String job) {
        synchronized (BY_JOB) {
            return BY_JOB.get(job);
        }
    }

    /** Returns a descriptor for the caller to close. Once the job has ended, it is an empty input. */
    public int copy() {
        synchronized (BY_JOB) {
            return descriptor == CLOSED
                    ? Descriptors.openNull()
                    : Libc.FCNTL.require(descriptor, F_DUPFD_CLOEXEC, FIRST_FREE);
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
