package dev.muster.oob.tcp;

import dev.muster.core.Loop;
import dev.muster.core.ProcessName;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Tries all the addresses of a peer side by side, and goes on with the first at which that peer proves itself. */
final class Dial {
    private final TcpContext context;
    private final Peer peer;
    private final List<DialAttempt> running = new ArrayList<>();
    private final SortedSet<String> errors = new TreeSet<>();
    private Loop.@Nullable Timer lookUp;
    private boolean unanswered;

    Dial(TcpContext context, Peer peer) {
        this.context = context;
        this.peer = peer;
    }

    void start(List<InetSocketAddress> addresses) {
        InetSocketAddress first = addresses.getFirst();
        if (!first.isUnresolved()) {
            tryAll(addresses);
            return;
        }
        Duration limit = context.connectTimeout();
        lookUp = limit.isZero() ? Loop.Timer.NONE : context.loop().after(limit, () -> unresolved(first, "in time"));
        context.names().resolve(first, found -> {
            if (endLookUp()) {
                if (found.isEmpty()) {
                    unresolved(first, "to an address");
                } else {
                    tryAll(withOwnIfLoopback(found));
                }
            }
        });
    }

    /** A peer that was connected before may be stopped, as the head is by Ctrl-Z, which must not make it lost. */
    boolean awaitsAnswerForEver() {
        return peer.wasMet();
    }

    /** Many hosts resolve their own name to a loopback address, on which a process beside this one does not listen. */
    private List<InetSocketAddress> withOwnIfLoopback(List<InetSocketAddress> found) {
        Set<InetSocketAddress> all = new LinkedHashSet<>(found);
        if (found.getFirst().getAddress().isLoopbackAddress()) {
            for (InetSocketAddress own : Contact.parse(peer.ownContact())) {
                all.add(new InetSocketAddress(own.getAddress(), found.getFirst().getPort()));
            }
        }
        return List.copyOf(all);
    }

    private boolean endLookUp() {
        if (lookUp == null) {
            return false;
        }
        lookUp.cancel();
        lookUp = null;
        return true;
    }

    private void unresolved(InetSocketAddress named, String how) {
        peer.loseUnanswered("the name '" + named.getHostString() + "' does not resolve " + how + " on "
                + context.node().hostName()
                + "\nWith oob_tcp_static_ports, every host must know the others' names. Or use oob_tcp_port_range.");
    }

    private void tryAll(List<InetSocketAddress> addresses) {
        for (InetSocketAddress address : addresses) {
            DialAttempt attempt = new DialAttempt(context, this, address);
            running.add(attempt);
            attempt.startAfter(Duration.ZERO);
        }
    }

    /** Whether the peer has been sent a proof, and so may have accepted this connection already. */
    boolean isCommitted() {
        return running.size() == 1 && running.getFirst().awaitsVerdict();
    }

    /** The others end before they have sent a proof, so the peer never takes them for a connection that it lost. */
    void choose(DialAttempt winner, ProcessName answering) throws ProtocolException {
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

    /** {@code answered} says whether anything came back from the address, such as a refusal. */
    void failed(DialAttempt attempt, String error, boolean answered) {
        running.remove(attempt);
        errors.add(error);
        unanswered |= !answered;
        if (running.isEmpty()) {
            String reason = "cannot connect to " + String.join(", ", errors) + "\n" + TcpOob.UNREACHABLE_REMEDY;
            if (unanswered) {
                peer.loseUnanswered(reason);
            } else {
                peer.lose(reason);
            }
        }
    }

    void cancel() {
        endLookUp();
        for (DialAttempt attempt : running) {
            attempt.stop();
        }
        running.clear();
    }
}
