package dev.muster.grpcomm.tree;

import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.grpcomm.Collectives;
import dev.muster.grpcomm.Grpcomm;
import dev.muster.routed.Messenger;

/** Gathers up the routing tree and releases down it. */
@Provides(framework = Grpcomm.FRAMEWORK, name = "tree", priority = 50)
public final class TreeGrpcomm implements Grpcomm {
    @Override
    public Collectives open(Node node, Messenger messenger) {
        TreeCollectives collectives = new TreeCollectives(node.loop(), messenger);
        messenger.listen(TreeCollectives.UP, (_, message) -> collectives.gathered(message));
        messenger.listen(TreeCollectives.DOWN, (_, message) -> collectives.released(message.rest()));
        return collectives;
    }
}
