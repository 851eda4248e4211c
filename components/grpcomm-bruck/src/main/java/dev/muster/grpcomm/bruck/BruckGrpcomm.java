package dev.muster.grpcomm.bruck;

import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.grpcomm.Collectives;
import dev.muster.grpcomm.Grpcomm;
import dev.muster.grpcomm.shared.Bruck;
import dev.muster.grpcomm.shared.Peers;
import dev.muster.grpcomm.shared.ScheduledCollectives;
import dev.muster.routed.Messenger;

/** Bruck's allgather: ceil(log2 n) steps for any n. */
@Provides(framework = Grpcomm.FRAMEWORK, name = "bruck", priority = 30)
public final class BruckGrpcomm implements Grpcomm {
    @Override
    public Collectives open(Node node, Messenger messenger) {
        return ScheduledCollectives.open(
                node,
                messenger,
                "bruck",
                ScheduledCollectives.Way.DIRECT,
                members -> Bruck.steps(Peers.of(members), messenger.self()));
    }
}
