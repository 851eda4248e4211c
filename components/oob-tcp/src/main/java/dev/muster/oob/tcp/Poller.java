package dev.muster.oob.tcp;

import dev.muster.core.Loop;
import dev.muster.core.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channel;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;

/** Tells the loop which sockets are ready. Its thread only selects, and waits while the loop serves what it found. */
final class Poller {
    private static final int BUFFER_BYTES = 512 << 10;

    private final Loop loop;
    private final Selector selector;
    private final Semaphore served = new Semaphore(0);
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);
    private boolean serving;

    Poller(Loop loop) {
        this.loop = loop;
        try {
            selector = Selector.open();
        } catch (IOException e) {
            throw new Refusal("cannot watch sockets: " + Connection.describe(e), "Check the limit on open files.");
        }
        Thread thread = new Thread(this::select, "muster-oob-tcp");
        thread.setDaemon(true);
        thread.start();
    }

    /** Returns the one buffer, emptied, through which every connection reads and writes. */
    ByteBuffer buffer() {
        return buffer.clear();
    }

    /** Takes over the channel, and closes it if that fails. */
    SelectionKey add(SelectableChannel channel) throws IOException {
        try {
            return channel.configureBlocking(false).register(selector, 0);
        } catch (IOException e) {
            closeQuietly(channel);
            throw e;
        }
    }

    /** Runs the handler on the loop whenever one of the operations may be possible. */
    void watch(SelectionKey key, int operations, Runnable handler) {
        key.attach(handler);
        if (key.interestOps() != operations) {
            key.interestOps(operations);
            noteChange();
        }
    }

    void remove(SelectionKey key) {
        closeQuietly(key.channel());
        noteChange();
    }

    /** Closes every channel, and ends the thread. */
    void close() {
        if (!selector.isOpen()) {
            return;
        }
        List<SelectionKey> keys = new ArrayList<>(selector.keys());
        try {
            selector.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            served.release();
            for (SelectionKey key : keys) {
                closeQuietly(key.channel());
            }
        }
    }

    /** A change takes effect at the next selection, which follows anyway after a batch. */
    private void noteChange() {
        if (!serving) {
            selector.wakeup();
        }
    }

    private void select() {
        Handshake.loadCryptography();
        try {
            while (selector.isOpen()) {
                List<SelectionKey> ready = new ArrayList<>();
                selector.select(ready::add);
                if (!ready.isEmpty()) {
                    loop.post(() -> serve(ready));
                    served.acquireUninterruptibly();
                }
            }
        } catch (ClosedSelectorException e) {
            // The transport has closed, so the thread's work is done.
        } catch (IOException e) {
            loop.post(() -> {
                throw new UncheckedIOException(e);
            });
        }
    }

    private void serve(List<SelectionKey> ready) {
        serving = true;
        try {
            for (SelectionKey key : ready) {
                if (key.isValid()) {
                    ((Runnable) key.attachment()).run();
                }
            }
        } finally {
            serving = false;
            served.release();
        }
    }

    private static void closeQuietly(Channel channel) {
        try {
            channel.close();
        } catch (IOException e) {
            // The descriptor is freed even so, and nobody waits for its data.
        }
    }
}
