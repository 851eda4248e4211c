package dev.muster.rmcast.carrier;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.core.protocol.CreditWindow;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A rank's stream on one channel: splits messages, keeps to the window and to each receiver's room, and repairs. */
final class Outflow {
    private static final long FIRST_POLL_NS = 2_000_000;
    private static final long SLOWEST_POLL_NS = 200_000_000;
    /** One repeat serves all the receivers that ask within this time. */
    private static final long REPEAT_GAP_NS = 1_000_000;

    private record Message(int tag, Bytes body, Runnable accepted) {}

    private record Sent(Bytes fragment, long repeatableAtNs) {}

    private final Context context;
    private final int channel;
    private final Consumer<String> fail;
    private final Bytes stream;
    private final int pieceBytes;
    private final Deque<Message> waiting = new ArrayDeque<>();
    private final Map<Integer, Follower> followers = new TreeMap<>();
    private final NavigableMap<Long, Sent> unconfirmed = new TreeMap<>();
    /** The room in the receivers' queues. */
    private final CreditWindow room;

    private Ranges receivers = Ranges.NONE;
    private boolean registered;
    private @Nullable Message current;
    private int offset;
    private long nextFragment;
    private long endOfCurrent;
    private long nextSequence;
    private long pollNs = FIRST_POLL_NS;
    private Loop.@Nullable Timer poll;

    Outflow(Context context, int channel, Consumer<String> fail) {
        this.context = context;
        this.channel = channel;
        this.fail = fail;
        room = new CreditWindow(context.queueBytes());
        stream = context.node().random(Fragment.STREAM_BYTES);
        pieceBytes = context.carrier().fragmentBytes() - Fragment.MAX_HEADER_BYTES;
    }

    void send(int tag, Bytes body, Runnable accepted) {
        waiting.add(new Message(tag, body, accepted));
        pump();
    }

    void takeOn(WireReader list) {
        registered = true;
        while (!list.atEnd()) {
            int rank = list.integer();
            long subscription = list.number();
            Follower known = followers.get(rank);
            boolean fresh = known == null || known.subscription < subscription;
            if (fresh && rank != context.messenger().self() && !context.gone().contains(rank)) {
                followers.put(rank, new Follower(subscription, endOfCurrent, room.totalSent()));
                room.add(rank);
                context.signal(
                        rank,
                        Signal.START,
                        channel,
                        new Start(subscription, stream, endOfCurrent, nextSequence).write());
            }
        }
        receivers = Ranges.of(followers.keySet());
        pump();
    }

    void left(int rank, long subscription) {
        Follower follower = followers.get(rank);
        if (follower != null && follower.subscription == subscription) {
            drop(rank);
        }
    }

    void drop(int rank) {
        followers.remove(rank);
        room.remove(rank);
        receivers = Ranges.of(followers.keySet());
        pump();
    }

    void reported(int rank, Status status) {
        Follower follower = followers.get(rank);
        if (follower == null || follower.subscription != status.subscription()) {
            return;
        }
        long nowNs = context.node().loop().nowNs();
        room.acknowledged(rank, follower.costBefore + status.taken());
        if (follower.update(status, nowNs) && pollNs > FIRST_POLL_NS) {
            pollNs = FIRST_POLL_NS;
            stopPolling();
        }
        if (context.carrier() instanceof LossyCarrier lossy && follower.isBeyondRepair(lossy.patience(), nowNs)) {
            fail.accept(lossy.explainGap(rank, status.heardAny()));
            return;
        }
        for (long number : status.missing()) {
            Sent sent = unconfirmed.get(number);
            if (sent != null && nowNs - sent.repeatableAtNs >= 0) {
                unconfirmed.put(number, new Sent(sent.fragment, nowNs + REPEAT_GAP_NS));
                context.carrier().carry(receivers, sent.fragment);
            }
        }
        pump();
    }

    void repeatAll() {
        unconfirmed.values().forEach(sent -> context.carrier().carry(receivers, sent.fragment));
    }

    boolean isRegistered() {
        return registered;
    }

    boolean isFlushed() {
        return waiting.isEmpty() && current == null && unconfirmed.isEmpty();
    }

    Set<Integer> receivers() {
        return followers.keySet();
    }

    void stopPolling() {
        if (poll != null) {
            poll.cancel();
            poll = null;
        }
    }

    private void pump() {
        long confirmed = Long.MAX_VALUE;
        for (Follower follower : followers.values()) {
            confirmed = Math.min(confirmed, follower.next);
        }
        unconfirmed.headMap(confirmed).clear();
        while (unconfirmed.size() < context.carrier().window() && (current != null || begin())) {
            sendFragment(requireNonNull(current), confirmed);
        }
        if (poll == null && !unconfirmed.isEmpty()) {
            poll = context.node().loop().after(Duration.ofNanos(pollNs), this::pollLaggards);
        }
    }

    private boolean begin() {
        if (!registered || waiting.isEmpty() || (room.hasReceivers() && !room.isOpen())) {
            return false;
        }
        for (Follower follower : followers.values()) {
            if (!follower.greeted) {
                return false;
            }
        }
        Message message = waiting.remove();
        room.sent(Context.cost(message.body));
        current = message;
        offset = 0;
        nextSequence++;
        endOfCurrent += Math.max(1, Math.ceilDiv(message.body.length(), pieceBytes));
        context.node().loop().post(message.accepted);
        return true;
    }

    private void sendFragment(Message message, long confirmed) {
        Bytes piece = message.body.slice(offset, Math.min(message.body.length(), offset + pieceBytes));
        offset += piece.length();
        long number = nextFragment++;
        boolean last = nextFragment == endOfCurrent;
        if (last) {
            current = null;
        }
        // Nobody needs it otherwise: there is no receiver, or all came after this message began.
        if (number >= confirmed) {
            Bytes fragment = new Fragment(channel, stream, number, message.tag, last, piece).toBytes();
            unconfirmed.put(number, new Sent(fragment, context.node().loop().nowNs()));
            context.carrier().carry(receivers, fragment);
        }
    }

    private void pollLaggards() {
        poll = null;
        pollNs = Math.min(2 * pollNs, SLOWEST_POLL_NS);
        followers.forEach((rank, follower) -> {
            if (follower.next < nextFragment && !follower.polled) {
                follower.polled = true;
                context.signal(
                        rank,
                        Signal.POLL,
                        channel,
                        new WireWriter().number(follower.subscription).number(nextFragment));
            }
        });
        pump();
    }
}
