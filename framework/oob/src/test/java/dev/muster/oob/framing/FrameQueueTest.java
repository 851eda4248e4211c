package dev.muster.oob.framing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.protocol.Framing;
import dev.muster.oob.Lane;
import dev.muster.oob.Oob;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class FrameQueueTest {
    private final FrameQueue queue = new FrameQueue();

    private static List<Bytes> transfer(FrameQueue queue, Framing reader, int room, int written) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(room);
        queue.peek(buffer);
        buffer.flip().limit(Math.min(written, buffer.limit()));
        queue.consume(buffer.remaining());
        List<Bytes> frames = new ArrayList<>();
        for (Bytes frame = reader.next(buffer); frame != null; frame = reader.next(buffer)) {
            frames.add(frame);
        }
        return frames;
    }

    @Property(seed = "1", tries = 200)
    void framesSurviveAnyCutsAndKeepTheirOrderInEachLane(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        FrameQueue frames = new FrameQueue();
        Framing reader = new Framing(Oob.MAX_FRAME_BYTES);
        List<Bytes> control = new ArrayList<>();
        List<Bytes> bulk = new ArrayList<>();
        List<Bytes> received = new ArrayList<>();
        for (int step = 0; step < 30 || !frames.isEmpty(); step++) {
            if (step < 30) {
                // A frame's lane shows in whether its length is even.
                byte[] frame = new byte[random.nextInt(4) == 0 ? random.nextInt(300) : random.nextInt(4)];
                random.nextBytes(frame);
                boolean even = frame.length % 2 == 0;
                (even ? control : bulk).add(Bytes.wrap(frame));
                frames.add(even ? Lane.CONTROL : Lane.BULK, Bytes.wrap(frame));
            }
            received.addAll(transfer(frames, reader, 1 + random.nextInt(60), random.nextInt(60)));
        }
        assertThat(received).filteredOn(frame -> frame.length() % 2 == 0).isEqualTo(control);
        assertThat(received).filteredOn(frame -> frame.length() % 2 == 1).isEqualTo(bulk);
    }

    @Test
    void controlOvertakesAllButTheFrameThatHasBegun() throws IOException {
        Framing reader = new Framing(Oob.MAX_FRAME_BYTES);
        queue.add(Lane.BULK, Bytes.utf8("begun"));
        queue.add(Lane.BULK, Bytes.utf8("waiting"));
        assertThat(transfer(queue, reader, 100, 1)).isEmpty();
        queue.add(Lane.CONTROL, Bytes.utf8("urgent"));
        assertThat(transfer(queue, reader, 100, 100)).hasToString("[begun, urgent, waiting]");
    }
}
