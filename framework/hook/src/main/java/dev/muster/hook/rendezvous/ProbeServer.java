package dev.muster.hook.rendezvous;

import dev.muster.core.Bytes;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Listens on rank 0's port until the other nodes have tried it. It sends each caller a token, and reads nothing. */
final class ProbeServer {
    private static final int BACKLOG = 4096;
    private static final long PAUSE_NS = 10_000_000;

    private final ServerSocketChannel listener;
    private final Semaphore stopped = new Semaphore(0);

    /** {@code background} runs a task that blocks. */
    ProbeServer(InetSocketAddress address, Bytes token, Consumer<Runnable> background) throws IOException {
        listener = ServerSocketChannel.open();
        try {
            listener.setOption(StandardSocketOptions.SO_REUSEADDR, true).bind(address, BACKLOG);
        } catch (IOException e) {
            listener.close();
            throw e;
        }
        background.accept(() -> {
            try {
                serve(token);
            } finally {
                stopped.release();
            }
        });
    }

    private void serve(Bytes token) {
        while (listener.isOpen()) {
            try (SocketChannel caller = listener.accept()) {
                caller.write(token.asBuffer());
            } catch (IOException e) {
                // A caller has hung up or descriptors are short, unless the listener has been closed.
                LockSupport.parkNanos(listener.isOpen() ? PAUSE_NS : 0);
            }
        }
    }

    /** The kernel listens until the task has left its call, so this waits for that. */
    void close() throws IOException, InterruptedException {
        if (listener.isOpen()) {
            listener.close();
            stopped.acquire();
        }
    }
}
