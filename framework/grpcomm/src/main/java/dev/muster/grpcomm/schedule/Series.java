package dev.muster.grpcomm.schedule;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.WireWriter;
import dev.muster.grpcomm.Group;
import dev.muster.grpcomm.Progress;
import dev.muster.routed.Routes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A group's operations on one daemon, one after the other. No member ends an operation before all have started it, so a
 * peer is never more than one ahead.
 */
final class Series {
    private record Call(Bytes contribution, Consumer<List<Bytes>> done) {}

    private final Group group;
    private final ScheduledCollectives owner;

    /** Negative on a daemon that only relays. */
    private final int position;

    /** The first is that of the current operation. */
    private final Deque<Call> calls = new ArrayDeque<>(1);

    private long sequence;
    private Operation current = new Operation();
    private Operation next = new Operation();
    private List<Step> steps = List.of();
    private @Nullable Routes plannedFor;

    Series(Group group, ScheduledCollectives owner) {
        this.group = group;
        this.owner = owner;
        this.position = group.members().indexOf(owner.self());
    }

    void call(Bytes contribution, Consumer<List<Bytes>> done) {
        calls.add(new Call(contribution, done));
        advance();
    }

    void received(int from, long itsSequence, int round, Bytes payload) {
        if (itsSequence == sequence) {
            current.keep(from, round, payload);
            advance();
        } else if (itsSequence == sequence + 1) {
            next.keep(from, round, payload);
        } else if (itsSequence != sequence - 1) {
            throw new Refusal(
                    "daemon " + from + " sent a message for operation " + itsSequence + " to daemon " + owner.self()
                            + ", where " + progress(),
                    "The daemons are out of step. Run the job again, and report this message if it comes back.");
        }
    }

    boolean isUnderWay() {
        return current.isUnderWay();
    }

    Progress progress() {
        return current.progress(group, sequence, owner.self(), steps());
    }

    private void advance() {
        while (position < 0 ? current.isUnderWay() : !calls.isEmpty()) {
            List<Step> planned = steps();
            if (!current.isStarted()) {
                current.start(position < 0 ? Bytes.EMPTY : Blocks.of(position, calls.getFirst().contribution));
            }
            if (!current.advance(planned, this::send)) {
                return;
            }
            Call call = calls.poll();
            if (call != null) {
                List<Bytes> result = new Blocks(group.members(), current.result());
                owner.post(() -> call.done.accept(result));
            }
            sequence++;
            current = next;
            next = new Operation();
        }
    }

    private void send(Ranges to, int round, Bytes payload) {
        WireWriter out = new WireWriter();
        group.write(out);
        owner.send(to, out.number(sequence).number(round).rest(payload).toBytes());
    }

    /** They are worked out once, and again only if the daemons have been wired anew between operations. */
    private List<Step> steps() {
        // Objects.equals tries identity first, which spares linking a record's equals.
        if (plannedFor == null || (!current.isStarted() && !Objects.equals(plannedFor, owner.routes()))) {
            plannedFor = owner.routes();
            steps = owner.plan(group);
        }
        return steps;
    }
}
