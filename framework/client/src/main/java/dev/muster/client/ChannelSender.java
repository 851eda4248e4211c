package dev.muster.client;

import dev.muster.core.Bytes;
import dev.muster.rmcast.Channels;
import dev.muster.rmcast.shared.Chaining;
import java.nio.ByteBuffer;
import java.util.List;

/** Sends to every other rank that has a channel open. Every method is safe from several threads. */
public sealed class ChannelSender permits Channel {
    /** The limit of one message: 256 MiB. */
    public static final int MAX_MESSAGE_BYTES = Channels.MAX_MESSAGE_BYTES;

    final Session session;
    private final int number;

    ChannelSender(Session session, int number) {
        if (number < 0 || number > Chaining.MAX_CHANNEL) {
            throw new IllegalArgumentException("a channel is from 0 to " + Chaining.MAX_CHANNEL + ", not " + number);
        }
        this.session = session;
        this.number = number;
    }

    public final int number() {
        return number;
    }

    /** Sends a copy of the data. It waits while any receiver has no room. An interrupt ends the wait, but not the send. */
    public final void send(int tag, byte[] data) throws InterruptedException {
        send(tag, List.of(ByteBuffer.wrap(data)));
    }

    /** Sends what remains in the buffers as one message, and leaves their positions as they are. */
    public final void send(int tag, List<ByteBuffer> buffers) throws InterruptedException {
        Call.checkInterrupt();
        Job.checkedTag(tag);
        long length = 0;
        for (ByteBuffer buffer : buffers) {
            length += buffer.remaining();
        }
        Job.requireWithinLimit("the message", length, MAX_MESSAGE_BYTES);
        ByteBuffer body = ByteBuffer.allocate((int) length);
        for (ByteBuffer buffer : buffers) {
            body.put(buffer.duplicate());
        }
        Call<Boolean> accepted = new Call<>();
        session.loop.post(() -> session.multicast.send(number, tag, Bytes.wrap(body.array()), accepted));
        accepted.await();
    }
}
