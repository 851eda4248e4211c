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
    static Map<InetSocketAddress, SelectionKey> open(Context context) {
        Node node = context.node();
        PortRange range = node.get(TcpOob.PORTS);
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
