package dev.muster.client;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * An open channel, which gets the other ranks' messages once, and each sender's in order. Those that are not received
 * hold their senders back, so a rank that only sends should use {@link Job#sender}.
 */
public final class Channel extends ChannelSender implements AutoCloseable {
    /** In place of a tag. */
    public static final int ANY_TAG = -1;

    /** Takes the messages of a {@link Subscription}. It may block, and call the job. If it throws, it gets no more. */
    @FunctionalInterface
    @ConsumerType
    public interface Handler {
        void handle(ChannelMessage message) throws Exception;
    }

    final ChannelInbox inbox;

    Channel(Session session, int number) {
        super(session, number);
        inbox = new ChannelInbox(session, number);
    }

    /** Waits for the next message with the tag, or with {@link #ANY_TAG}. */
    public ChannelMessage receive(int tag) throws InterruptedException {
        return await(tag, null).orElseThrow();
    }

    /** Returns nothing if no message comes in time. */
    public Optional<ChannelMessage> receive(int tag, Duration timeout) throws InterruptedException {
        return await(tag, requireNonNull(timeout));
    }

    /** Hands each such message to the handler. A job's handlers run one at a time, on a thread of their own. */
    public Subscription onMessage(int tag, Handler handler) {
        ChannelHandler standing = new ChannelHandler(session, inbox, wanted(tag), requireNonNull(handler));
        session.loop.post(standing::awaitNext);
        return standing;
    }

    /** Stops receiving, and drops what waits. What this rank has sent is still delivered, and it may send more. */
    @Override
    public void close() {
        session.loop.post(() -> session.multicast.close(this));
    }

    private Optional<ChannelMessage> await(int tag, @Nullable Duration timeout) throws InterruptedException {
        Call.checkInterrupt();
        ChannelInbox.Request request = new ChannelInbox.Request(wanted(tag));
        session.loop.post(() -> inbox.receive(request, timeout));
        return request.call.await(session.loop, () -> inbox.withdraw(request));
    }

    private static int wanted(int tag) {
        return tag == ANY_TAG ? tag : Job.checkedTag(tag);
    }
}
