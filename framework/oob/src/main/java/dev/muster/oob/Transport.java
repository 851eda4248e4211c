package dev.muster.oob;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.ProcessName;
import java.util.Optional;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;

/** One node's end of an {@link Oob}. */
@ConsumerType
public interface Transport {
    /** What a peer needs in order to reach this node. */
    Bytes contact();

    /** The contact of the daemon on a host, if it follows from the host's name and so need not be reported. */
    default Optional<Bytes> contactAt(String host) {
        return Optional.empty();
    }

    /** The contact of a process that was told to listen on this port of a host, if this transport has ports. */
    default Optional<Bytes> contactAt(String host, int port) {
        return Optional.empty();
    }

    /** Whether any peer can be reached by its contact. If not, messages follow the tree in which daemons were started. */
    boolean reachesAnyPeer();

    /** Notes a peer's contact, and forgets that the peer was lost. Nothing connects until there is a frame to send. */
    void learn(ProcessName peer, Bytes contact);

    /**
     * Offers the private stream between a daemon and the one that started it.
     *
     * @return whether the transport took it over
     */
    default boolean adopt(ProcessName peer, Conduit launchStream) {
        return false;
    }

    /**
     * For the user, when a daemon that was given this node's contact runs and has not been heard from: a clause that
     * says where it was awaited, and a remedy on a second line if there is one.
     */
    default String explainSilence() {
        return "it has sent nothing";
    }

    /** Queues a frame for a peer that has connected or whose contact is known. Frames for a lost peer are dropped. */
    void send(ProcessName peer, Lane lane, Bytes frame);

    /** Frees every connection, port and thread. Nothing reaches the listener afterwards. */
    void close();

    /** Called on the loop, and never from inside a call to the transport. */
    @ProviderType
    interface Listener {
        void received(ProcessName peer, Bytes frame);

        /**
         * The peer could not be reached, or its connection ended without agreement. Called once for each loss.
         *
         * @param reason for the user: a clause that says what failed, and a remedy on a second line if there is one
         */
        void lost(ProcessName peer, String reason);

        /** Takes the place of {@link #lost} when a new connection got no answer, so that the peer may still run. */
        default void unanswered(ProcessName peer, String reason) {
            lost(peer, reason);
        }
    }
}
