package dev.muster.rmcast.udp;

import dev.muster.core.Bytes;
import java.net.Inet4Address;
import java.util.function.Consumer;

/** Takes a datagram to every member of a group, perhaps. */
interface Medium {
    /** Joins the group, or refuses. Datagrams are handed over on the loop. */
    void join(Inet4Address group, Consumer<Bytes> receiver);

    void send(Bytes datagram);

    /** Where datagrams go, and what has gone wrong with them, for an error message. */
    String describe();

    void close();
}
