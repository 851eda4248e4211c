package dev.muster.oob.framing;

import dev.muster.core.Bytes;
import dev.muster.oob.Oob;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Cuts the stream that a {@link FrameQueue} made back into frames. */
public final class FrameReader {
    private final ByteBuffer header = ByteBuffer.allocate(Integer.BYTES);
    private @Nullable ByteBuffer body;

    public FrameReader() {}

    /**
     * Returns the next frame, or null once the input is used up. A frame that is not whole yet is kept.
     *
     * @throws ProtocolException if a frame is over the limit
     */
    public @Nullable Bytes next(ByteBuffer input) throws ProtocolException {
        if (body == null) {
            if (!fill(header, input)) {
                return null;
            }
            long length = Integer.toUnsignedLong(header.getInt(0));
            if (length > Oob.MAX_FRAME_BYTES) {
                throw new ProtocolException(
                        "a message of " + length + " bytes was announced, over the limit of " + Oob.MAX_FRAME_BYTES);
            }
            header.clear();
            body = ByteBuffer.allocate((int) length);
        }
        if (!fill(body, input)) {
            return null;
        }
        @SuppressWarnings("ByteBufferBackingArray") // Allocated above, at the frame's size.
        Bytes frame = Bytes.wrap(body.array());
        body = null;
        return frame;
    }

    private static boolean fill(ByteBuffer target, ByteBuffer input) {
        int count = Math.min(target.remaining(), input.remaining());
        target.put(target.position(), input, input.position(), count).position(target.position() + count);
        input.position(input.position() + count);
        return !target.hasRemaining();
    }
}
