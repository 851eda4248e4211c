package dev.muster.oob.tcp;

import dev.muster.core.ProcessName;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/** Tries all the addresses of a peer side by side, and goes on with the first at which that peer proves itself. */
final class Dial {
    private final Peer peer;
    private final List<Attempt> running = new ArrayList<>();
    private final SortedSet<String> errors = new TreeSet<>();

    Dial(Context context, Peer peer, List<InetSocketAddress> addresses) {
        this.peer = peer;
        for (InetSocketAddress address : addresses) {
            Attempt attempt = new Attempt(context, this, address);
            running.add(attempt);
            attempt.startAfter(Duration.ZERO);
        }
    }

    /** Whether the peer has been sent a proof, and so may have accepted this connection already. */
    boolean isCommitted() {
        return running.size() == 1 && running.getFirst().awaitsVerdict();
    }

    /** The others end before they have sent a proof, so the peer never takes them for a connection that it lost. */
    void choose(Attempt winner, ProcessName answering) throws ProtocolException {
        if (!answering.equals(peer.name())) {
            throw new ProtocolException("another process of this run, " + answering + ", is there");
        }
        running.remove(winner);
        cancel();
        running.add(winner);
    }

    void succeeded(Connection connection) {
        peer.connected(connection);
    }

    void failed(Attempt attempt, String error) {
        running.remove(attempt);
        errors.add(error);
        if (running.isEmpty()) {
            peer.lose("cannot connect to " + String.join(", ", errors) + "\n" + TcpOob.UNREACHABLE_REMEDY);
        }
    }

    void cancel() {
        for (Attempt attempt : running) {
            attempt.stop();
        }
        running.clear();
    }
}
