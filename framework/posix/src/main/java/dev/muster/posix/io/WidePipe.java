package dev.muster.posix.io;

import dev.muster.posix.Libc;
import java.util.concurrent.Semaphore;

/**
 * Gives a pipe that has proved busy more room, so that its ends wake each other less often. Only a few get it at a time:
 * once a user's pipes pass a quota, the kernel makes all of that user's new ones tiny.
 */
final class WidePipe {
    private static final int F_SETPIPE_SZ = 1031;
    private static final int F_GETPIPE_SZ = 1032;
    private static final int USUAL_BYTES = 64 << 10;
    private static final int WIDE_BYTES = 2 * NativeBuffer.BYTES;
    private static final Semaphore PLACES = new Semaphore(8);

    private boolean tried;
    private boolean holdsPlace;

    /** Hears that so many bytes were there to move at once. The descriptor need not be a pipe. */
    void moving(int descriptor, int bytes) {
        if (!tried && bytes >= USUAL_BYTES / 2 && PLACES.tryAcquire()) {
            tried = true;
            holdsPlace = true;
            int size = Libc.FCNTL.attempt(descriptor, F_GETPIPE_SZ);
            if (size < 0 || size >= WIDE_BYTES || Libc.FCNTL.attempt(descriptor, F_SETPIPE_SZ, WIDE_BYTES) < 0) {
                closed();
            }
        }
    }

    void closed() {
        if (holdsPlace) {
            holdsPlace = false;
            PLACES.release();
        }
    }
}
