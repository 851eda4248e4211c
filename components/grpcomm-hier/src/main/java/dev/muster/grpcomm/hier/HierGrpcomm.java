package dev.muster.grpcomm.hier;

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

/** Members hand their part to their rack's leader. The leaders exchange, and hand the result back. */
@Provides(framework = Grpcomm.FRAMEWORK, name = "hier", priority = 30)
public final class HierGrpcomm implements Grpcomm {
    @Override
    public Bid bid(Node node, OperationFacts operation) {
        return Bid.PASS;
    }

    @Override
    public Collectives open(Node node, Messenger messenger) {
        return ScheduledCollectives.open(node, messenger, "hier", members -> steps(members, messenger));
    }

    private static List<Step> steps(Ranges members, Messenger messenger) {
        int self = messenger.self();
        Racks racks = new Racks(members, messenger::rackOf);
        int leader = racks.leaderOf(self);
        if (leader != self) {
            return Step.handIn(leader);
        }
        Leaders leaders = new Leaders(racks.byLeader());
        Ranges followers = leaders.followersOf(self);
        List<Step> steps = new ArrayList<>();
        steps.add(Step.collect(followers));
        steps.addAll(leaders.exchange(self));
        steps.add(Step.release(followers));
        return steps;
    }
}
