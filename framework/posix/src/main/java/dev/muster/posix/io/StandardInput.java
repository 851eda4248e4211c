package dev.muster.posix.io;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Errno;
import dev.muster.posix.Libc;
import dev.muster.posix.Terminals;
import dev.muster.posix.signal.Signals;
import java.util.function.Consumer;

/** Reads this process's standard input, when asked to and with its flags left alone. */
public final class StandardInput {

    private static final int BACKGROUND_CHECK_MS = 100;

    private final Loop loop;
    private final WorkerThread reader;
    private final NativeBuffer nativeBuffer = new NativeBuffer();
    private final WidePipe pipe = new WidePipe();

    public StandardInput(Loop loop) {
        this.loop = loop;
        this.reader = new WorkerThread("muster-stdin", loop);
    }

    /** Calls back on the loop with the next bytes, or with none at the end, or else with the system's words for a failure. */
    public void next(Consumer<Bytes> taker, Consumer<String> failed) {
        reader.submit(() -> {
            int count = read();
            // A terminal that has gone, and the input that nohup makes unreadable, have simply ended.
            if (count >= 0 || count == -Errno.EBADF || Terminals.isTerminal(0)) {
                Bytes data = nativeBuffer.take(Math.max(count, 0));
                loop.post(() -> taker.accept(data));
            } else {
                String why = Errno.describe(-count);
                loop.post(() -> failed.accept(why));
            }
        });
    }

    /** Returns how many bytes it got, or an error number below zero. */
    private int read() {
        // Otherwise a read that races with Ctrl-Z and "bg" would stop the whole process.
        Signals.ignore(Signals.TTIN);
        while (true) {
            Descriptors.await(0, EpollLoop.READABLE, -1);
            int count = Terminals.isInBackground(0)
                    ? -Errno.EIO
                    : Libc.READ.attempt(0, nativeBuffer.address, NativeBuffer.BYTES);
            if (count == -Errno.EIO && Terminals.isInBackground(0)) {
                Libc.POLL.call(0, 0, BACKGROUND_CHECK_MS);
            } else if (count != -Errno.EAGAIN) {
                pipe.moving(0, count);
                return count;
            }
        }
    }
}
