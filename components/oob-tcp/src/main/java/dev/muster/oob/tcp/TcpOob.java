package dev.muster.oob.tcp;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.oob.Oob;
import dev.muster.oob.Transport;
import java.time.Duration;
import java.util.List;

/** Frames over TCP, between processes that have proved to each other that they know the run's secret. */
@Provides(framework = Oob.FRAMEWORK, name = "tcp", priority = 50)
public final class TcpOob implements Oob {
    static final Parameter<InterfaceList> INCLUDE = Parameter.of(
            "oob_tcp_if_include", "", InterfaceList.FORM, "Listen only on these interfaces.", InterfaceList::parse);
    static final Parameter<InterfaceList> EXCLUDE = Parameter.of(
            "oob_tcp_if_exclude", "", InterfaceList.FORM, "Never listen on these interfaces.", InterfaceList::parse);
    static final Parameter<PortRange> PORTS = Parameter.of(
            "oob_tcp_port_range", "any", PortRange.FORM, "The ports on which daemons may listen.", PortRange::parse);
    static final Parameter<Integer> STATIC_PORT = Parameter.integer(
            "oob_tcp_static_ports",
            0,
            0,
            65_535,
            "The port on which every daemon listens, so that a host's name is its address. 0 is none.");
    static final Parameter<Integer> PEER_LIMIT = Parameter.integer(
            "oob_tcp_peer_limit",
            512,
            1,
            Integer.MAX_VALUE,
            "The most connections that a daemon keeps; past it, the least recently used idle one is closed.");
    static final Parameter<Duration> CONNECT_TIMEOUT = Parameter.seconds(
            "oob_tcp_connect_timeout",
            10,
            "How long a connection may take to open; a busy peer then has " + DialAttempt.PATIENCE
                    + " times as long to answer. 0 sets no limit.");

    static final String UNREACHABLE_REMEDY = "If a firewall is in the way, use --mca oob stdio, which opens no port."
            + " Or open a range of ports and name it with"
            + " --mca oob_tcp_port_range, or choose an interface with --mca oob_tcp_if_include.";

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(INCLUDE, EXCLUDE, PORTS, STATIC_PORT, PEER_LIMIT, CONNECT_TIMEOUT);
    }

    @Override
    public Transport open(Node node, Bytes secret, Transport.Listener listener) {
        ConnectionPool pool = new ConnectionPool(node.loop(), node.get(PEER_LIMIT));
        TcpContext context = new TcpContext(
                node, secret, node.get(CONNECT_TIMEOUT), new Poller(node.loop()), pool, new NameResolver(node.loop()));
        try {
            return new TcpTransport(context, listener);
        } catch (RuntimeException e) {
            context.poller().close();
            throw e;
        }
    }
}
