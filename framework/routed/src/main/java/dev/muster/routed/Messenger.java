package dev.muster.routed;

import dev.muster.core.Bytes;
import dev.muster.core.WireReader;
import dev.muster.oob.Lane;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Tagged messages among the daemons, routed hop by hop. Those from one sender to one receiver in one lane keep their
 * order, a broadcast's included. A message to oneself arrives later, like any other.
 */
@ProviderType
public interface Messenger {
    /** This daemon's member number in {@link #routes}. */
    int self();

    Routes routes();

    /** Sets the one receiver of a tag. A component's tags start with its framework and name: "grpcomm.tree.up". */
    void listen(String tag, Receiver receiver);

    void send(int to, String tag, Lane lane, Bytes message);

    /**
     * Sends straight to the daemon where the transport can, and else along the tree. Such messages keep their order among
     * themselves, but not with those of {@link #send}.
     */
    void sendDirect(int to, String tag, Lane lane, Bytes message);

    /** Whether {@link #sendDirect} takes one hop. It is the same on every daemon. */
    boolean reachesAnyPeer();

    /** The {@code group=} of the member's host in the hostfile; empty if it has none. */
    String rackOf(int member);

    /** Sends a message down the tree to this daemon and all below it. */
    void broadcast(String tag, Lane lane, Bytes message);

    /** Takes the messages of one tag. */
    @FunctionalInterface
    @ConsumerType
    interface Receiver {
        void received(int from, WireReader message);
    }
}
