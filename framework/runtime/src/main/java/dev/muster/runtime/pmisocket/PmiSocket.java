package dev.muster.runtime.pmisocket;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Loop;
import org.jspecify.annotations.Nullable;

/**
 * A rank's connection, which the protocols share: the first line of a conversation says whose it is. Readers get at most a
 * line at a time, so that what a rank has sent ahead is left for whoever reads next.
 */
final class PmiSocket implements Conduit {
    private static final int MAX_GREETING_BYTES = 200;

    /** Hears what comes between conversations. */
    interface Listener {
        void greeted(PmiSocket socket, String greeting);

        void ended(PmiSocket socket);
    }

    private final Loop loop;
    private final Conduit socket;
    private final Listener listener;
    private Bytes unread = Bytes.EMPTY;
    private Bytes greeting = Bytes.EMPTY;
    private @Nullable Runnable reader;
    private boolean delivering;

    PmiSocket(Loop loop, Conduit socket, Listener listener) {
        this.loop = loop;
        this.socket = socket;
        this.listener = listener;
    }

    void awaitGreeting() {
        onReadable(this::readGreeting);
    }

    @Override
    public void onReadable(@Nullable Runnable next) {
        reader = next;
        socket.onReadable(next == null ? null : this::deliver);
        deliverRestLater();
    }

    @Override
    public @Nullable Bytes read() {
        Bytes available = unread.isEmpty() ? socket.read() : unread;
        if (available == null) {
            return null;
        }
        int newline = available.indexOf('\n', 0);
        int length = newline < 0 ? available.length() : newline + 1;
        unread = available.slice(length);
        deliverRestLater();
        return available.slice(0, length);
    }

    @Override
    public void write(Bytes data) {
        socket.write(data);
    }

    @Override
    public void whenWritten(Runnable callback) {
        socket.whenWritten(callback);
    }

    @Override
    public void closeOutput() {
        socket.closeOutput();
    }

    @Override
    public void close() {
        reader = null;
        socket.close();
    }

    /** All that has come is served in this turn of the loop, and so before the rank's exit is judged. */
    private void deliver() {
        delivering = true;
        try {
            while (reader != null) {
                int before = unread.length();
                reader.run();
                if (unread.isEmpty() || unread.length() == before) {
                    break;
                }
            }
        } finally {
            delivering = false;
        }
    }

    private void deliverRestLater() {
        if (!delivering && reader != null && !unread.isEmpty()) {
            loop.post(this::deliver);
        }
    }

    private void readGreeting() {
        Bytes more = read();
        if (more == null) {
            onReadable(null);
            listener.ended(this);
            return;
        }
        greeting = greeting.concat(more);
        boolean whole = greeting.endsWith('\n');
        if (whole || greeting.length() > MAX_GREETING_BYTES) {
            Bytes line = greeting.slice(0, Math.min(greeting.length() - (whole ? 1 : 0), MAX_GREETING_BYTES));
            greeting = Bytes.EMPTY;
            onReadable(null);
            listener.greeted(this, line.toString());
        }
    }
}
