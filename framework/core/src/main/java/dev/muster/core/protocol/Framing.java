package dev.muster.core.protocol;

import dev.muster.core.Bytes;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Messages on a stream of bytes. A frame is a message after its length, which takes four bytes, highest first. An
 * instance reads one stream, and holds the frame that has not fully arrived.
 */
public final class Framing {
    private final int maxMessageBytes;
    private final ByteBuffer header = ByteBuffer.allocate(Integer.BYTES);
    private @Nullable ByteBuffer body;

    /** A longer message is refused before any memory is taken for it. */
    public Framing(int maxMessageBytes) {
        this.maxMessageBytes = maxMessageBytes;
    }

    /** Returns the frame for a message, which is not copied. */
    public static Bytes frame(Bytes message) {
        byte[] length =
                ByteBuffer.allocate(Integer.BYTES).putInt(message.length()).array();
        return Bytes.chain(List.of(Bytes.wrap(length), message));
    }

    /**
     * Returns the next message, or null once the input is used up.
     *
     * @throws ProtocolException if a message is over the limit
     */
    public @Nullable Bytes next(ByteBuffer input) throws ProtocolException {
        Bytes message = null;
        while (message == null && input.hasRemaining()) {
            ByteBuffer target = body == null ? header : body;
            int count = Math.min(target.remaining(), input.remaining());
            target.put(target.position(), input, input.position(), count).position(target.position() + count);
            input.position(input.position() + count);
            message = completed();
        }
        return message;
    }

    /**
     * Waits for the next message on a blocking channel. It reads nothing beyond that message.
     *
     * @throws EOFException if the stream ends first
     * @throws ProtocolException if the message is over the limit
     */
    public Bytes read(ReadableByteChannel channel) throws IOException {
        Bytes message = null;
        while (message == null) {
            if (channel.read(body == null ? header : body) < 0) {
                throw new EOFException();
            }
            message = completed();
        }
        return message;
    }

    @SuppressWarnings("ByteBufferBackingArray") // The body is allocated here, at the message's size.
    private @Nullable Bytes completed() throws ProtocolException {
        if (body == null && !header.hasRemaining()) {
            long length = Integer.toUnsignedLong(header.getInt(0));
            header.clear();
            if (length > maxMessageBytes) {
                throw new ProtocolException(
                        "a message of " + length + " bytes was announced, over the limit of " + maxMessageBytes);
            }
            body = ByteBuffer.allocate((int) length);
        }
        if (body == null || body.hasRemaining()) {
            return null;
        }
        Bytes message = Bytes.wrap(body.array());
        body = null;
        return message;
    }
}
