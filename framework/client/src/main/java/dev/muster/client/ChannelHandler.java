package dev.muster.client;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Gives a handler a channel's messages one at a time, so that a slow handler holds senders back. */
final class ChannelHandler implements Subscription {
    private final Session session;
    private final ChannelInbox inbox;
    private final int tag;
    private final Channel.Handler handler;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    /** On its way to the handlers' thread. Either that thread or a cancellation gets it. */
    private final AtomicReference<@Nullable ChannelMessage> inTransit = new AtomicReference<>();

    private ChannelInbox.Request request;

    ChannelHandler(Session session, ChannelInbox inbox, int tag, Channel.Handler handler) {
        this.session = session;
        this.inbox = inbox;
        this.tag = tag;
        this.handler = handler;
        request = new ChannelInbox.Request(tag);
    }

    /** On the loop. */
    void awaitNext() {
        if (!ended.isDone()) {
            request = new ChannelInbox.Request(tag);
            request.call.whenSettled((outcome, problem) -> {
                if (outcome == null) {
                    Job.settleApart(ended, inbox.isClosed() ? null : problem);
                } else {
                    outcome.ifPresent(this::dispatch);
                }
            });
            inbox.receive(request, null);
        }
    }

    @Override
    public void cancel() {
        ended.complete(null);
        session.loop.post(() -> {
            inbox.withdraw(request);
            Optional.ofNullable(inTransit.getAndSet(null)).ifPresent(inbox::putBack);
        });
    }

    @Override
    public CompletableFuture<Void> ended() {
        return ended.copy();
    }

    private void dispatch(ChannelMessage message) {
        inTransit.set(message);
        session.handlers.execute(this::callHandler);
    }

    private void callHandler() {
        try {
            ChannelMessage message = ended.isDone() ? null : inTransit.getAndSet(null);
            if (message != null) {
                handler.handle(message);
                session.loop.post(this::awaitNext);
            }
        } catch (Exception | Error thrown) {
            ended.completeExceptionally(thrown);
            Thread thread = Thread.currentThread();
            thread.getUncaughtExceptionHandler().uncaughtException(thread, thrown);
        }
    }
}
