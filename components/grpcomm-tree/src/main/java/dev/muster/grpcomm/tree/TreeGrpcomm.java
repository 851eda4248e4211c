package dev.muster.grpcomm.tree;

import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.core.Ranges;
import dev.muster.grpcomm.Collectives;
import dev.muster.grpcomm.Grpcomm;
import dev.muster.grpcomm.shared.ScheduledCollectives;
import dev.muster.grpcomm.shared.Step;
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
    public Collectives open(Node node, Messenger messenger) {
        return ScheduledCollectives.open(
                node,
                messenger,
                "tree",
                ScheduledCollectives.Way.ALONG_THE_TREE,
                members -> steps(new Branch(members, messenger.self(), messenger.routes())));
    }

    private static List<Step> steps(Branch branch) {
        Ranges children = branch.children();
        List<Step> steps = new ArrayList<>();
        steps.add(Step.collect(children, branch::membersFrom));
        if (!branch.holdsEveryMember()) {
            steps.addAll(Step.handIn(branch.routes().parent(branch.top()), branch.group()));
        }
        steps.add(Step.release(children));
        return steps;
    }
}
