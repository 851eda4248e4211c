package dev.muster.services;

import dev.muster.core.Conduit;
import dev.muster.core.Refusal;
import dev.muster.core.Scratch;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;

/** Stream sockets, which only this user's processes on this node can connect to. In the simulator nobody connects. */
@ProviderType
public interface LocalSockets {
    /**
     * Listens on a new Unix socket in a private folder, or refuses. Close the socket when you are done.
     *
     * @param scratch makes the folder, and so removes it if Muster is killed
     */
    ListeningSocket listen(Scratch scratch, Listener listener);

    /** Listens on a free TCP port of 127.0.0.1, for a client that cannot use a Unix socket, or refuses. */
    ListeningPort listenOnLoopback(Listener listener);

    /** A port that takes connections. */
    @ProviderType
    interface ListeningPort {
        int number();

        /** Stops listening. Connections stay open. A second call does nothing. */
        void close();
    }

    /** A socket that takes connections. */
    @ProviderType
    interface ListeningSocket {
        /** Where to connect. It is absolute, ASCII, and short enough for a socket address. */
        String path();

        /** Stops listening, and removes the socket and its folder. Connections stay open. A second call does nothing. */
        void close();
    }

    /** Is called on later turns of the loop, until the socket is closed. */
    @ConsumerType
    interface Listener {
        /** Takes a connection, and closes it in time. */
        void accepted(Conduit connection);

        /** The node has run out of descriptors or memory. No call follows. */
        void failed(Refusal reason);
    }
}
