package dev.muster.client;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.ProcessName;
import dev.muster.rmcast.Channels;
import dev.muster.rmcast.Delivery;
import dev.muster.rmcast.Rmcast;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A rank's channels, between its threads and the rmcast component. It belongs to the loop. */
final class Multicast implements Channels.Listener {
    private final Session session;
    private final Channels channels;
    private final Map<Integer, Channel> open = new HashMap<>();
    private final Map<Integer, MusterException> failures = new TreeMap<>();
    /** Those that wait to open or to send, each with its channel. */
    private final Map<Call<?>, Integer> pending = new HashMap<>();
    /** The channels on which this rank has sent, unless a send has since thrown their failure. */
    private final Set<Integer> trusted = new HashSet<>();

    private final BitSet gone = new BitSet();
    private @Nullable Runnable afterFlush;
    private volatile @Nullable MusterException undelivered;

    Multicast(Session session) {
        this.session = session;
        // Every rank opens the component, since any may have to relay or to answer a census.
        Rmcast component = session.selector.one(RankSettings.RMCAST).component();
        channels = component.open(session.node, session.router, session.membership.key(), this);
        session.watch(this::review);
        session.onRelease(channels::close);
    }

    /** Gives the call the channel that is open under this number, which is the candidate if there was none. */
    void open(Channel candidate, Call<Channel> call) {
        int number = candidate.number();
        if (admit(number, call)) {
            Channel channel = open.computeIfAbsent(number, _ -> candidate);

            channels.subscribe(number, () -> {
                pending.remove(call);
                call.succeed(channel);
            });
        }
    }

    void close(Channel channel) {
        if (open.remove(channel.number(), channel)) {
            channels.unsubscribe(channel.number());
            channel.inbox.close();
        }
    }

    void send(int channel, int tag, Bytes body, Call<Boolean> call) {
        if (admit(channel, call)) {
            trusted.add(channel);
            channels.send(channel, tag, body, () -> {
                pending.remove(call);
                call.succeed(true);
            });
        } else if (failures.containsKey(channel)) {
            trusted.remove(channel);
        }
    }

    /** Runs the task when all that was sent has arrived, or cannot. */
    void whenFlushed(Runnable task) {
        afterFlush = task;
        if (session.failure() == null) {
            channels.flush(this::flushed);
        } else {
            flushed();
        }
    }

    /** For any thread, after the flush: throws if messages may be missing, and no send has said so. */
    void requireDelivered() {
        MusterException problem = undelivered;
        if (problem != null) {
            throw problem.forThisThread();
        }
    }

    @Nullable
    MusterException problem(int channel) {
        MusterException unusable = session.unusable();
        return unusable != null ? unusable : failures.get(channel);
    }

    @Override
    public void received(Delivery delivery, Runnable taken) {
        ProcessName sender =
                Session.nameOf(delivery.sender(), session.node.self().epoch());
        requireNonNull(open.get(delivery.channel())).inbox.arrived(new ChannelMessage(delivery, sender), taken);
    }

    @Override
    public void failed(int channel, String problem) {
        MusterException failure = new MusterException("channel " + channel + " has failed: " + problem);
        failures.put(channel, failure);
        for (Call<?> call : List.copyOf(pending.keySet())) {
            if (pending.remove(call, channel)) {
                call.fail(failure);
                trusted.remove(channel);
            }
        }
        open.values().forEach(each -> each.inbox.review());
    }

    private boolean admit(int channel, Call<?> call) {
        MusterException problem = problem(channel);
        if (problem == null) {
            pending.put(call, channel);
        } else {
            call.fail(problem);
        }
        return problem == null;
    }

    private void flushed() {
        Runnable task = afterFlush;
        if (task != null) {
            afterFlush = null;
            for (int channel : trusted) {
                if (failures.containsKey(channel)) {
                    undelivered = failures.get(channel);
                }
            }
            task.run();
        }
    }

    private void review() {
        for (int rank = gone.nextClearBit(0); rank < session.size(); rank = gone.nextClearBit(rank + 1)) {
            RankGoneException departure =
                    rank == session.rank() || session.departures.isThere(rank) ? null : session.departures.of(rank);
            if (departure == null) {
                continue;
            }
            gone.set(rank);
            if (departure.hasClosed()) {
                channels.left(rank);
            } else {
                channels.lost(rank, String.valueOf(departure.getMessage()));
            }
        }
        if (session.isClosing()) {
            List.copyOf(open.values()).forEach(this::close);
        }
        open.values().forEach(each -> each.inbox.review());
        MusterException failure = session.failure();
        if (failure != null) {
            pending.keySet().forEach(call -> call.fail(failure));
            pending.clear();
            flushed();
        }
    }
}
