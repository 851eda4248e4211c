package dev.muster.oob.framing;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.core.protocol.Framing;
import dev.muster.oob.Lane;
import dev.muster.oob.Oob;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** The frames that wait for one stream. Those of the control lane go first. The other end reads them with {@link Framing}. */
public final class FrameQueue {

    private final Deque<Bytes> control = new ArrayDeque<>();
    private final Deque<Bytes> bulk = new ArrayDeque<>();

    /** A frame of which a part has gone, so that nothing may overtake it. */
    private @Nullable Bytes begun;

    /** How much of it has gone. */
    private int begunBytes;

    public FrameQueue() {}

    /** Queues a message as one frame, or refuses one over {@link Oob#MAX_FRAME_BYTES}. */
    public void add(Lane lane, Bytes message) {
        if (message.length() > Oob.MAX_FRAME_BYTES) {
            throw new Refusal(
                    "a message of " + message.length() + " bytes is over the limit of " + Oob.MAX_FRAME_BYTES,
                    "Exchange less data in one operation.");
        }
        (lane == Lane.CONTROL ? control : bulk).add(Framing.frame(message));
    }

    public boolean isEmpty() {
        return begun == null && control.isEmpty() && bulk.isEmpty();
    }

    /** Copies as much of the stream as fits. It stays queued, since the caller may be able to write only a part. */
    public void peek(ByteBuffer target) {
        if (begun != null) {
            copy(begun, begunBytes, target);
        }
        copy(control, target);
        copy(bulk, target);
    }

    /** Drops the first bytes that {@link #peek} gave. No frame may be added between the two calls. */
    public void consume(int count) {
        int left = count;
        while (left > 0) {
            if (begun == null) {
                begun = (control.isEmpty() ? bulk : control).remove();
            }
            int total = begun.length();
            int taken = Math.min(left, total - begunBytes);
            left -= taken;
            begunBytes += taken;
            if (begunBytes == total) {
                begun = null;
                begunBytes = 0;
            }
        }
    }

    private static void copy(Deque<Bytes> lane, ByteBuffer target) {
        for (Iterator<Bytes> frames = lane.iterator(); target.hasRemaining() && frames.hasNext(); ) {
            copy(frames.next(), 0, target);
        }
    }

    private static void copy(Bytes frame, int skipped, ByteBuffer target) {
        int count = Math.min(frame.length() - skipped, target.remaining());
        frame.slice(skipped, skipped + count).copyTo(target);
    }
}
