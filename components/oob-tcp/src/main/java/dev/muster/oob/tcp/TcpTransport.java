package dev.muster.oob.tcp;

import dev.muster.core.Bytes;
import dev.muster.core.ProcessName;
import dev.muster.oob.Lane;
import dev.muster.oob.Transport;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One node's listening ports and peers. */
final class TcpTransport implements Transport {
    private final TcpContext context;
    private final Transport.Listener listener;
    private final Map<ProcessName, Peer> peers = new LinkedHashMap<>();
    private final Acceptor acceptor;
    private final Bytes contact;
    private boolean closed;

    TcpTransport(TcpContext context, Transport.Listener listener) {
        this.context = context;
        this.listener = listener;
        Map<InetSocketAddress, SelectionKey> ports = Ports.open(context);
        contact = Contact.of(List.copyOf(ports.keySet()));
        acceptor = new Acceptor(context, this::peer);
        for (SelectionKey port : ports.values()) {
            acceptor.watch(port);
        }
        context.log().info("listening at {}", contact);
    }

    @Override
    public Bytes contact() {
        return contact;
    }

    @Override
    public Optional<Bytes> contactAt(String host) {
        int port = context.node().get(TcpOob.STATIC_PORT);
        return port == 0 ? Optional.empty() : contactAt(host, port);
    }

    @Override
    public Optional<Bytes> contactAt(String host, int port) {
        return Optional.of(Contact.named(host, port));
    }

    @Override
    public boolean reachesAnyPeer() {
        return true;
    }

    @Override
    public void learn(ProcessName peer, Bytes contact) {
        peer(peer).learn(Contact.parse(contact));
    }

    @Override
    public String explainSilence() {
        return "it has not connected to " + contact + "\n" + TcpOob.UNREACHABLE_REMEDY;
    }

    @Override
    public void send(ProcessName peer, Lane lane, Bytes frame) {
        if (peer.equals(context.node().self())) {
            throw new IllegalArgumentException(peer + " is no peer of itself");
        }
        if (!closed) {
            peer(peer).send(lane, frame);
        }
    }

    @Override
    public void close() {
        closed = true;
        acceptor.close();
        for (Peer peer : peers.values()) {
            peer.close();
        }
        context.names().close();
        context.poller().close();
    }

    /** Those with a connection, even one that is closing. */
    Set<ProcessName> connectedPeers() {
        Set<ProcessName> names = new HashSet<>();
        for (Peer peer : peers.values()) {
            if (peer.isConnected()) {
                names.add(peer.name());
            }
        }
        return names;
    }

    private Peer peer(ProcessName name) {
        return peers.computeIfAbsent(name, _ -> new Peer(context, name, listener, contact));
    }
}
