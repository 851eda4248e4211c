package dev.muster.grpcomm.ring;

import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.grpcomm.Bid;
import dev.muster.grpcomm.Collectives;
import dev.muster.grpcomm.Grpcomm;
import dev.muster.grpcomm.OperationFacts;
import dev.muster.grpcomm.schedule.ScheduledCollectives;
import dev.muster.routed.Messenger;

/** n - 1 steps of one contribution each, so that no message and no link carries more than it must. */
@Provides(framework = Grpcomm.FRAMEWORK, name = "ring", priority = 30)
public final class RingGrpcomm implements Grpcomm {
    @Override
    public Bid bid(Node node, OperationFacts operation) {
        return Bid.PASS;
    }

    @Override
    public Collectives open(Node node, Messenger messenger) {
        return ScheduledCollectives.open(node, messenger, "ring", members -> new RingSteps(members, messenger.self()));
    }
}
