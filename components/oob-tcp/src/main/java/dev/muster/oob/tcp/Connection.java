package dev.muster.oob.tcp;

import dev.muster.core.Bytes;
import dev.muster.oob.framing.FrameQueue;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.Map;
import java.util.Objects;

/** A socket that never blocks. */
final class Connection {
    /**
     * A silent host is noticed after 30 + 3 * 10 seconds. The options go by name, since an OSGi framework need not
     * export jdk.net.
     */
    private static final Map<String, Integer> KEEP_ALIVE =
            Map.of("TCP_KEEPIDLE", 30, "TCP_KEEPINTERVAL", 10, "TCP_KEEPCOUNT", 3);

    private static final int MAX_DISCARDED_BUFFERS = 64;

    private final Poller poller;
    private final SocketChannel channel;
    private final SelectionKey key;

    Connection(Poller poller, SocketChannel channel) throws IOException {
        this.poller = poller;
        this.channel = channel;
        key = poller.add(channel);
    }

    static String describe(IOException error) {
        return Objects.requireNonNullElse(error.getMessage(), error.getClass().getSimpleName());
    }

    SocketChannel channel() {
        return channel;
    }

    @SuppressWarnings("unchecked") // The keep-alive options all take integers.
    void tune() throws IOException {
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
        channel.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
        for (SocketOption<?> option : channel.supportedOptions()) {
            Integer value = KEEP_ALIVE.get(option.name());
            if (value != null) {
                channel.setOption((SocketOption<Integer>) option, value);
            }
        }
    }

    void watch(int operations, Runnable handler) {
        poller.watch(key, operations, handler);
    }

    /** Returns up to {@code limit} bytes, or none, in the shared buffer. The end of the stream is an exception. */
    ByteBuffer read(int limit) throws IOException {
        ByteBuffer buffer = poller.buffer();
        if (channel.read(buffer.limit(Math.min(limit, buffer.capacity()))) < 0) {
            throw new EOFException("closed by the other side");
        }
        return buffer.flip();
    }

    /** For the handshake, whose few bytes always fit into a new socket. */
    void writeWhole(Bytes data) throws IOException {
        if (channel.write(data.asBuffer()) < data.length()) {
            throw new IOException("no room for the handshake");
        }
    }

    /** Writes as much as the system takes. */
    void write(FrameQueue frames) throws IOException {
        boolean full = false;
        while (!full && !frames.isEmpty()) {
            ByteBuffer buffer = poller.buffer();
            frames.peek(buffer);
            frames.consume(channel.write(buffer.flip()));
            full = buffer.hasRemaining();
        }
    }

    /** Closing with unread input resets the connection, which would drop the output that is still on its way. */
    void discardInput() throws IOException {
        int buffers = 0;
        while (buffers < MAX_DISCARDED_BUFFERS && channel.read(poller.buffer()) > 0) {
            buffers++;
        }
    }

    void close() {
        poller.remove(key);
    }
}
