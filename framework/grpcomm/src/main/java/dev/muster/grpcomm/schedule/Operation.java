package dev.muster.grpcomm.schedule;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.grpcomm.Group;
import dev.muster.grpcomm.Progress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One operation on one daemon: the messages that have come, and how far through its steps they have taken it. */
final class Operation {
    interface Sender {
        void send(Ranges to, int round, Bytes payload);
    }

    private final Map<Long, Bytes> inbox = new HashMap<>();
    private final Holdings held = new Holdings();
    private boolean started;
    private int stepsDone;

    /** The step whose messages have been sent, and whose senders are awaited. */
    private @Nullable Step step;

    private int[] senders = {};
    private int sendersHeard;

    /** A repeat changes nothing. */
    void keep(int from, int round, Bytes payload) {
        inbox.putIfAbsent(key(from, round), payload);
    }

    void start(Bytes ownBlock) {
        started = true;
        held.add(ownBlock);
    }

    boolean isStarted() {
        return started;
    }

    boolean isUnderWay() {
        return started || !inbox.isEmpty();
    }

    /** Goes as far as the messages allow, and returns whether that is the end. */
    boolean advance(List<Step> steps, Sender sender) {
        for (; stepsDone < steps.size(); stepsDone++) {
            if (step == null) {
                step = steps.get(stepsDone);
                senders = step.from.toArray();
                sendersHeard = 0;
                if (!step.to.isEmpty()) {
                    sender.send(step.to, step.round, held.give(step.payload));
                }
            }
            for (; sendersHeard < senders.length; sendersHeard++) {
                Bytes message = inbox.get(key(senders[sendersHeard], step.round));
                if (message == null) {
                    return false;
                }
                if (step.takesResult) {
                    held.clear();
                }
                held.take(step.payload, message);
            }
            step = null;
        }
        return true;
    }

    Bytes result() {
        return held.all();
    }

    Progress progress(Group group, long sequence, int self, List<Step> steps) {
        Ranges own = group.members().contains(self) ? Ranges.of(self) : Ranges.NONE;
        Ranges contributed = started ? own : Ranges.NONE;
        List<Integer> awaited = new ArrayList<>();
        for (int i = 0; i < steps.size(); i++) {
            Step each = steps.get(i);
            for (int from : each.from.toArray()) {
                if (inbox.containsKey(key(from, each.round))) {
                    contributed = contributed.union(each.broughtBy(from, group.members()));
                } else if (i == stepsDone) {
                    awaited.add(from);
                }
            }
        }
        return new Progress(group, sequence, contributed, Ranges.of(awaited).union(started ? Ranges.NONE : own));
    }

    private static long key(int from, int round) {
        return (long) from << Integer.SIZE | round;
    }
}
