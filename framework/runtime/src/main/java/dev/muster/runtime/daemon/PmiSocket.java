package dev.muster.runtime.daemon;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import java.util.Objects;
import java.util.function.Consumer;

/** A rank's descriptor 3, which PMI-1 and PMI-2 share: the first line of a conversation says whose it is. */
final class PmiSocket {
    private static final int MAX_GREETING_BYTES = 200;

    private final Conduit socket;
    private final Consumer<String> greeted;
    private Bytes received = Bytes.EMPTY;

    PmiSocket(Conduit socket, Consumer<String> greeted) {
        this.socket = socket;
        this.greeted = greeted;
    }

    void awaitGreeting() {
        socket.onReadable(this::read);
    }

    void close() {
        socket.close();
    }

    /** A client sends nothing more until its greeting is answered. */
    private void read() {
        received = received.concat(Objects.requireNonNullElse(socket.read(), Bytes.EMPTY));
        int end = received.indexOf('\n', 0);
        if (end >= 0 || received.length() > MAX_GREETING_BYTES) {
            String greeting = received.slice(0, end < 0 ? MAX_GREETING_BYTES : Math.min(end, MAX_GREETING_BYTES))
                    .toString();
            received = Bytes.EMPTY;
            socket.onReadable(null);
            greeted.accept(greeting);
        }
    }
}
