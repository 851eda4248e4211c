package dev.muster.client;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Receives one message after the other for a handler, so that a slow handler pushes back on senders. */
final class StandingHandler implements Subscription {
    private final Session session;
    private final int from;
    private final int tag;
    private final Job.Handler handler;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private volatile boolean cancelled;

    /** Taken from the inbox. Whoever clears it, the handler's thread or a cancellation, is responsible for it. */
    private final AtomicReference<@Nullable Message> taken = new AtomicReference<>();

    private TaggedReceiver.@Nullable Wanted wanted;

    StandingHandler(Session session, int from, int tag, Job.Handler handler) {
        this.session = session;
        this.from = from;
        this.tag = tag;
        this.handler = handler;
    }

    /** On the loop. */
    void awaitNext() {
        if (cancelled) {
            return;
        }
        TaggedReceiver.Wanted next = new TaggedReceiver.Wanted(from, tag);
        wanted = next;
        next.call.whenSettled((message, problem) -> {
            if (message != null && message.isPresent()) {
                taken.set(message.get());
                session.handlers.execute(this::handle);
            } else if (problem != null) {
                Job.settleApart(ended, session.isClosing() ? null : problem);
            }
        });
        session.inbox.receive(next, null);
    }

    @Override
    public void cancel() {
        cancelled = true;
        session.loop.post(() -> {
            if (wanted != null) {
                session.inbox.expire(wanted);
            }
            Message unhandled = taken.getAndSet(null);
            if (unhandled != null) {
                session.inbox.putBack(unhandled);
            }
        });
        ended.complete(null);
    }

    @Override
    public CompletableFuture<Void> ended() {
        return ended.copy();
    }

    private void handle() {
        Message message = cancelled ? null : taken.getAndSet(null);
        if (message == null) {
            return;
        }
        try {
            handler.handle(message);
            session.loop.post(this::awaitNext);
        } catch (Exception | Error e) {
            ended.completeExceptionally(e);
            // Nobody may be looking at the subscription.
            Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), e);
        }
    }
}
