package dev.muster.rmcast.tree;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.rmcast.Channels;
import dev.muster.rmcast.Rmcast;
import dev.muster.rmcast.carrier.CarriedChannels;
import dev.muster.routed.Messenger;

/** Passes messages from rank to rank along the routed tree. It needs nothing of the network that other messages do not. */
@Provides(framework = Rmcast.FRAMEWORK, name = "tree", priority = 50)
public final class TreeRmcast implements Rmcast {
    @Override
    public Channels open(Node node, Messenger messenger, Bytes key, Channels.Listener listener) {
        return CarriedChannels.open(node, messenger, "tree", new TreeCarrier(node.loop(), messenger), listener);
    }
}
