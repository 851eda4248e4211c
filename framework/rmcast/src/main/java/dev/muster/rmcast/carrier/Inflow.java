package dev.muster.rmcast.carrier;

import dev.muster.core.Bytes;
import dev.muster.core.WireWriter;
import dev.muster.core.protocol.CreditWindow;
import dev.muster.rmcast.Channels;
import dev.muster.rmcast.Delivery;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One sender's stream at one receiver: puts fragments in order, drops repeats, and asks for what is missing. */
final class Inflow {
    /** Reports go out this often in a window, so that the sender need not stop for them. */
    private static final int REPORTS = 4;

    private final Context context;
    private final int channel;
    private final int sender;
    private final Start start;
    private final Channels.Listener listener;
    private final Map<Long, Fragment> ahead = new HashMap<>();
    private final List<Bytes> parts = new ArrayList<>();
    private final CreditWindow.Acknowledger taken;
    private long next;
    private long seenUpTo;
    private long sequence;
    private long reportedNext;
    private boolean heardAny;
    private boolean left;

    Inflow(Context context, int channel, int sender, Start start, Channels.Listener listener) {
        this.context = context;
        this.channel = channel;
        this.sender = sender;
        this.start = start;
        this.listener = listener;
        taken = new CreditWindow.Acknowledger(context.queueBytes(), _ -> report(false, List.of()));
        next = start.fragment();
        seenUpTo = next;
        sequence = start.sequence();
        report(false, List.of());
    }

    void arrived(Fragment fragment) {
        long number = fragment.number();
        if (!fragment.stream().equals(start.stream())
                || number < next
                || number >= next + context.carrier().window()) {
            return;
        }
        heardAny = true;
        ahead.putIfAbsent(number, fragment);
        List<Long> skipped = missing(seenUpTo, number);
        seenUpTo = Math.max(seenUpTo, number + 1);
        for (Fragment due = ahead.remove(next); due != null && !left; due = ahead.remove(next)) {
            next++;
            parts.add(due.body());
            if (due.last()) {
                deliver(due.tag());
            }
        }
        if (!skipped.isEmpty()
                || (next - reportedNext) * REPORTS >= context.carrier().window()) {
            report(false, skipped);
        }
    }

    void polled(long sentUpTo) {
        report(true, missing(next, sentUpTo));
    }

    void leave() {
        left = true;
        context.signal(sender, Signal.LEAVE, channel, new WireWriter().number(start.subscription()));
    }

    private void deliver(int tag) {
        // A copy, so that a small message that waits does not keep a large network buffer alive.
        Bytes body = parts.size() == 1 ? Bytes.wrap(parts.getFirst().toArray()) : Bytes.join(parts);
        parts.clear();
        long cost = Context.cost(body);
        listener.received(new Delivery(channel, sender, sequence++, tag, body), () -> taken.consumed(cost));
    }

    private List<Long> missing(long from, long to) {
        List<Long> missing = new ArrayList<>();
        for (long number = from; number < to && context.carrier() instanceof LossyCarrier; number++) {
            if (!ahead.containsKey(number)) {
                missing.add(number);
            }
        }
        return missing;
    }

    private void report(boolean answer, List<Long> missing) {
        if (!left) {
            reportedNext = next;
            Status status = new Status(start.subscription(), next, taken.totalConsumed(), heardAny, answer, missing);
            context.signal(sender, Signal.STATUS, channel, status.write());
        }
    }
}
