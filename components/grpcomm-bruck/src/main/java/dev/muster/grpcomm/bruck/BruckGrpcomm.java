package dev.muster.grpcomm.bruck;

import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.core.Ranges;
import dev.muster.grpcomm.Bid;
import dev.muster.grpcomm.Collectives;
import dev.muster.grpcomm.Grpcomm;
import dev.muster.grpcomm.OperationFacts;
import dev.muster.grpcomm.schedule.Payload;
import dev.muster.grpcomm.schedule.ScheduledCollectives;
import dev.muster.grpcomm.schedule.Step;
import dev.muster.routed.Messenger;
import java.util.ArrayList;
import java.util.List;

/**
 * Bruck's allgather, which takes ceil(log2 n) steps for any n. In step i, a member sends what it has to the one 2^i places
 * before it, and appends what the one 2^i places after it has.
 *
 * <p>Where n is no power of two, the last step sends only the first {@code rest} parts, which are those still missing.
 * The mark finds their end without reading them: after step i, it stands behind the first {@code rest mod 2^(i+1)}.
 */
@Provides(framework = Grpcomm.FRAMEWORK, name = "bruck", priority = 30)
public final class BruckGrpcomm implements Grpcomm {
    @Override
    public Bid bid(Node node, OperationFacts operation) {
        return operation.favoursDirectExchange() && Integer.bitCount(operation.members()) > 1 ? Bid.TAKE : Bid.PASS;
    }

    @Override
    public Collectives open(Node node, Messenger messenger) {
        return ScheduledCollectives.open(
                node, messenger, "bruck", members -> steps(members, members.indexOf(messenger.self())));
    }

    private static List<Step> steps(Ranges members, int position) {
        int size = members.size();
        int rest = size - Integer.highestOneBit(size);
        List<Step> steps = new ArrayList<>();
        for (int distance = 1; distance < size; distance *= 2) {
            int receiver = Math.floorMod(position - distance, size);
            int sender = (position + distance) % size;
            int count = Math.min(distance, size - distance);
            Payload whole = (rest & distance) == 0 ? Payload.ALL : Payload.ALL_AND_MARK;
            steps.add(Step.exchange(
                            Step.FIRST_FREE_ROUND + steps.size(),
                            Ranges.of(members.get(receiver)),
                            Ranges.of(members.get(sender)))
                    .with(count < distance ? Payload.UP_TO_MARK : whole)
                    .bringing(_ -> wrappingSlice(members, sender, sender + count)));
        }
        return steps;
    }

    private static Ranges wrappingSlice(Ranges members, int from, int to) {
        int size = members.size();
        return members.slice(from, Math.min(to, size)).union(members.slice(0, Math.max(to - size, 0)));
    }
}
