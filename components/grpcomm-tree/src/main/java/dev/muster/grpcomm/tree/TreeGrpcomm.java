package dev.muster.grpcomm.tree;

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
 * Contributions climb the routing tree until one daemon holds them all, which is the members' lowest common ancestor, and
 * the result goes back down the same links. A daemon on the way that is no member only relays.
 */
@Provides(framework = Grpcomm.FRAMEWORK, name = "tree", priority = 50)
public final class TreeGrpcomm implements Grpcomm {
    @Override
    public Bid bid(Node node, OperationFacts operation) {
        return operation.favoursDirectExchange() ? Bid.PASS : Bid.TAKE;
    }

    @Override
    public Collectives open(Node node, Messenger messenger) {
        return ScheduledCollectives.open(
                node, messenger, "tree", members -> steps(new Branch(members, messenger.self(), messenger.routes())));
    }

    private static List<Step> steps(Branch branch) {
        Ranges children = branch.children();
        List<Step> steps = new ArrayList<>();
        steps.add(Step.collect(children).bringing(branch::membersFrom));
        if (!branch.holdsEveryMember()) {
            steps.addAll(Step.handIn(branch.routes().parent(branch.top())));
        }
        steps.add(Step.release(children));
        return steps;
    }
}
