package dev.muster.grpcomm.recdub;

import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.core.Ranges;
import dev.muster.grpcomm.Bid;
import dev.muster.grpcomm.Collectives;
import dev.muster.grpcomm.Grpcomm;
import dev.muster.grpcomm.OperationFacts;
import dev.muster.grpcomm.schedule.ScheduledCollectives;
import dev.muster.grpcomm.schedule.Step;
import dev.muster.routed.Messenger;
import java.util.ArrayList;
import java.util.List;

/**
 * Recursive doubling. In step i, a member swaps all that it has with the one whose position differs in bit i. Those past
 * the largest power of two hand their part in first and get the result last, which takes two steps more.
 */
@Provides(framework = Grpcomm.FRAMEWORK, name = "recdub", priority = 30)
public final class RecdubGrpcomm implements Grpcomm {
    @Override
    public Bid bid(Node node, OperationFacts operation) {
        return operation.favoursDirectExchange() && Integer.bitCount(operation.members()) == 1 ? Bid.TAKE : Bid.PASS;
    }

    @Override
    public Collectives open(Node node, Messenger messenger) {
        return ScheduledCollectives.open(
                node, messenger, "recdub", members -> steps(members, members.indexOf(messenger.self())));
    }

    private static List<Step> steps(Ranges members, int position) {
        int core = Integer.highestOneBit(members.size());
        if (position >= core) {
            return Step.handIn(members.get(position - core));
        }
        Ranges extra = upTo(1, members, position + core);
        List<Step> steps = new ArrayList<>();
        steps.add(Step.collect(extra));
        for (int bit = 0; 1 << bit < core; bit++) {
            int width = 1 << bit;
            Ranges partner = Ranges.of(members.get(position ^ width));
            int first = (position ^ width) & -width;
            steps.add(Step.exchange(Step.FIRST_FREE_ROUND + bit, partner, partner)
                    .bringing(_ -> upTo(width, members, first).union(upTo(width, members, first + core))));
        }
        steps.add(Step.release(extra));
        return steps;
    }

    /** Returns that many members from a position on, or as many as there are. */
    private static Ranges upTo(int count, Ranges members, int first) {
        return first < members.size() ? members.slice(first, Math.min(first + count, members.size())) : Ranges.NONE;
    }
}
