package dev.muster.client;

import dev.muster.core.Loop;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Matches one open channel's messages with those who wait for them. It belongs to the loop. */
final class ChannelInbox {
    /** One receive. */
    static final class Request {
        final Call<Optional<ChannelMessage>> call = new Call<>();
        private final int tag;
        private Loop.Timer deadline = Loop.Timer.NONE;

        Request(int tag) {
            this.tag = tag;
        }

        private boolean matches(ChannelMessage message) {
            return tag == Channel.ANY_TAG || tag == message.tag();
        }
    }

    private record Waiting(ChannelMessage message, Runnable taken) {}

    private final Session session;
    private final int channel;
    private final Deque<Waiting> messages = new ArrayDeque<>();
    private final Set<Request> requests = new LinkedHashSet<>();
    private boolean closed;

    ChannelInbox(Session session, int channel) {
        this.session = session;
        this.channel = channel;
    }

    void arrived(ChannelMessage message, Runnable taken) {
        if (handOver(message)) {
            taken.run();
        } else {
            messages.add(new Waiting(message, taken));
        }
    }

    /** For a message that a cancelled handler did not get to see. */
    void putBack(ChannelMessage message) {
        if (!closed && !handOver(message)) {
            messages.addFirst(new Waiting(message, () -> {}));
        }
    }

    void receive(Request request, @Nullable Duration timeout) {
        for (Iterator<Waiting> each = messages.iterator(); each.hasNext(); ) {
            Waiting waiting = each.next();
            if (request.matches(waiting.message)) {
                each.remove();
                waiting.taken.run();
                request.call.succeed(Optional.of(waiting.message));
                return;
            }
        }
        requests.add(request);
        review();
        if (timeout != null && !request.call.isSettled()) {
            request.deadline = session.loop.after(timeout, () -> withdraw(request));
        }
    }

    /** Returns whether it was still waiting. */
    boolean withdraw(Request request) {
        request.deadline.cancel();
        request.call.succeed(Optional.empty());
        return requests.remove(request);
    }

    /** Fails those who wait, if they may do so in vain. */
    void review() {
        MusterException problem = closed ? closure() : session.multicast.problem(channel);
        if (problem == null) {
            problem = session.departures.ofAny();
        }
        if (problem != null) {
            for (Request request : requests) {
                request.deadline.cancel();
                request.call.fail(problem);
            }
            requests.clear();
        }
    }

    boolean isClosed() {
        return closed;
    }

    void close() {
        closed = true;
        messages.clear();
        review();
    }

    MusterException closure() {
        return new MusterException("rank " + session.rank() + " has closed channel " + channel);
    }

    private boolean handOver(ChannelMessage message) {
        for (Request request : requests) {
            if (request.matches(message)) {
                requests.remove(request);
                request.deadline.cancel();
                request.call.succeed(Optional.of(message));
                return true;
            }
        }
        return false;
    }
}
