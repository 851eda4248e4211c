package dev.muster.grpcomm.hier;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.core.Ranges;
import dev.muster.grpcomm.Collectives;
import dev.muster.grpcomm.Grpcomm;
import dev.muster.grpcomm.shared.Bruck;
import dev.muster.grpcomm.shared.Peers;
import dev.muster.grpcomm.shared.RecursiveDoubling;
import dev.muster.grpcomm.shared.ScheduledCollectives;
import dev.muster.grpcomm.shared.Step;
import dev.muster.routed.Messenger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Members hand their part to their rack's leader. The leaders exchange, and hand the result back. */
@Provides(framework = Grpcomm.FRAMEWORK, name = "hier", priority = 30)
public final class HierGrpcomm implements Grpcomm {
    @Override
    public Collectives open(Node node, Messenger messenger) {
        return ScheduledCollectives.open(
                node, messenger, "hier", ScheduledCollectives.Way.DIRECT, members -> steps(members, messenger));
    }

    private static List<Step> steps(Ranges members, Messenger messenger) {
        int self = messenger.self();
        Racks racks = new Racks(members, messenger::rackOf);
        int leader = racks.leaderOf(self);
        if (leader != self) {
            return Step.handIn(leader, members);
        }
        Map<Integer, Ranges> byLeader = racks.byLeader();
        Ranges rack = requireNonNull(byLeader.get(self));
        Ranges followers = rack.slice(1, rack.size());
        Peers leaders = new Peers(Ranges.of(byLeader.keySet()), some -> membersLedBy(some, byLeader));
        List<Step> steps = new ArrayList<>();
        steps.add(Step.collect(followers, Ranges::of));
        // For two leaders, recursive doubling is the one two-party exchange.
        steps.addAll(
                Integer.bitCount(byLeader.size()) == 1
                        ? RecursiveDoubling.steps(leaders, self)
                        : Bruck.steps(leaders, self));
        steps.add(Step.release(followers));
        return steps;
    }

    private static Ranges membersLedBy(Ranges leaders, Map<Integer, Ranges> byLeader) {
        Ranges led = Ranges.NONE;
        for (int leader : leaders.toArray()) {
            led = led.union(requireNonNull(byLeader.get(leader)));
        }
        return led;
    }
}
