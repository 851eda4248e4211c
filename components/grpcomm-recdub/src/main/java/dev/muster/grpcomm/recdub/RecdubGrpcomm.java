package dev.muster.grpcomm.recdub;

import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.grpcomm.Collectives;
import dev.muster.grpcomm.Grpcomm;
import dev.muster.grpcomm.shared.Peers;
import dev.muster.grpcomm.shared.RecursiveDoubling;
import dev.muster.grpcomm.shared.ScheduledCollectives;
import dev.muster.routed.Messenger;

/** Recursive doubling: log2 n exchanges, and two steps more where n is no power of two. */
@Provides(framework = Grpcomm.FRAMEWORK, name = "recdub", priority = 30)
public final class RecdubGrpcomm implements Grpcomm {
    @Override
    public Collectives open(Node node, Messenger messenger) {
        return ScheduledCollectives.open(
                node,
                messenger,
                "recdub",
                ScheduledCollectives.Way.DIRECT,
                members -> RecursiveDoubling.steps(Peers.of(members), messenger.self()));
    }
}
