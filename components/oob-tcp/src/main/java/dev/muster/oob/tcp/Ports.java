package dev.muster.oob.tcp;

import dev.muster.core.Node;
import dev.muster.core.Refusal;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;

/** Opens a node's listening sockets. */
final class Ports {
    /** Room for every daemon of a wide tree to dial at once. The system may grant less. */
    private static final int BACKLOG = 4096;

    private Ports() {}

    /** Listens on each chosen address, or refuses. The poller owns the sockets, and does not watch them yet. */
    static Map<InetSocketAddress, SelectionKey> open(TcpContext context) {
        Node node = context.node();
        PortRange range = range(node);
        Map<InetSocketAddress, SelectionKey> ports = new LinkedHashMap<>();
        StringJoiner unusable = new StringJoiner(", ");
        try {
            for (InetAddress address : LocalAddress.choose(LocalAddress.ofThisMachine(), node)) {
                // Tells an address that cannot be bound, such as a tentative IPv6 one, from a range that is full.
                try (SocketChannel probe = SocketChannel.open()) {
                    probe.bind(new InetSocketAddress(address, 0));
                } catch (IOException e) {
                    unusable.add(address.getHostAddress() + " (" + Connection.describe(e) + ")");
                    continue;
                }
                ServerSocketChannel port = listen(address, range, node);
                SelectionKey key = context.poller().add(port);
                ports.put((InetSocketAddress) port.getLocalAddress(), key);
            }
        } catch (IOException e) {
            throw cannotListen(node, Connection.describe(e));
        }
        if (ports.isEmpty()) {
            throw cannotListen(node, unusable.toString());
        }
        return ports;
    }

    private static PortRange range(Node node) {
        PortRange range = node.get(TcpOob.PORTS);
        int port = node.get(TcpOob.STATIC_PORT);
        if (port != 0 && range.first() != 0 && (port < range.first() || port > range.last())) {
            throw new Refusal(
                    "oob_tcp_static_ports " + port + " lies outside oob_tcp_port_range " + range,
                    "Give only one of the two.");
        }
        return port == 0 ? range : new PortRange(port, port);
    }

    private static ServerSocketChannel listen(InetAddress address, PortRange range, Node node) throws IOException {
        String error = "";
        for (int number = range.first(); number <= range.last(); number++) {
            ServerSocketChannel port = ServerSocketChannel.open();
            try {
                return port.bind(new InetSocketAddress(address, number), BACKLOG);
            } catch (IOException e) {
                port.close();
                error = Connection.describe(e);
            }
        }
        if (node.get(TcpOob.STATIC_PORT) != 0) {
            throw new Refusal(
                    node.hostName() + " cannot listen at " + address.getHostAddress() + " on oob_tcp_static_ports "
                            + range.first() + " (" + error + ")",
                    "Name a port that is free on every host: two runs on one host cannot share it.");
        }
        throw new Refusal(
                node.hostName() + " has no free port at " + address.getHostAddress() + " in oob_tcp_port_range " + range
                        + " (" + error + ")",
                "Give a wider range with --mca oob_tcp_port_range: each run needs one port on each host.");
    }

    private static Refusal cannotListen(Node node, String why) {
        return new Refusal(
                node.hostName() + " cannot listen for connections: " + why,
                "Check its network and its limit on open files, or choose an interface with --mca oob_tcp_if_include.");
    }
}
