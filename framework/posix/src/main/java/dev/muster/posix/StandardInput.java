package dev.muster.posix;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import java.lang.foreign.Arena;
import java.util.function.Consumer;

/** Reads this process's standard input, when asked to and with its flags left alone. */
public final class StandardInput {
    private static final int CHUNK_BYTES = 256 << 10;
    private static final int BACKGROUND_CHECK_MS = 100;

    private final Loop loop;
    private final Worker reader;

    public StandardInput(Loop loop) {
        this.loop = loop;
        this.reader = new Worker("muster-stdin", loop);
    }

    /** Calls back on the loop with the next bytes, or with none at the end. */
    public void next(Consumer<Bytes> taker) {
        reader.submit(() -> {
            Bytes data = read();
            loop.post(() -> taker.accept(data));
        });
    }

    private static Bytes read() {
        // Otherwise a read that races with Ctrl-Z and "bg" would stop the whole process.
        Signals.ignore(Signals.TTIN);
        try (Arena arena = Arena.ofConfined()) {
            long buffer = arena.allocate(CHUNK_BYTES).address();
            while (true) {
                Descriptors.await(0, EpollLoop.READABLE, -1);
                int count = Terminals.isInBackground(0) ? -Errno.EIO : Libc.READ.attempt(0, buffer, CHUNK_BYTES);
                if (count == -Errno.EIO && Terminals.isInBackground(0)) {
                    Libc.POLL.call(0, 0, BACKGROUND_CHECK_MS);
                } else if (count != -Errno.EAGAIN) {
                    return Native.read(buffer, Math.max(count, 0));
                }
            }
        }
    }
}
