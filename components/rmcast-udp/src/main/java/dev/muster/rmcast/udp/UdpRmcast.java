package dev.muster.rmcast.udp;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.rmcast.Channels;
import dev.muster.rmcast.Rmcast;
import dev.muster.rmcast.carrier.CarriedChannels;
import dev.muster.routed.Messenger;
import java.net.Inet4Address;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Sends each message once, by IP multicast, and repairs what is lost. */
@Provides(framework = Rmcast.FRAMEWORK, name = "udp", priority = 10)
public final class UdpRmcast implements Rmcast {
    static final String AUTO = "auto";
    static final Parameter<String> INTERFACE = Parameter.text(
            "rmcast_udp_interface",
            AUTO,
            "The interface for multicast; auto is the one that the group is routed to, or else loopback");
    static final Parameter<Optional<Inet4Address>> GROUP = Parameter.of(
            "rmcast_udp_group",
            AUTO,
            "auto, or an IPv4 multicast address such as 239.192.0.7",
            "The multicast group; auto derives one in 239.192.0.0/16 from the job's key",
            UdpRmcast::parseGroup);
    static final Parameter<Integer> PORT =
            Parameter.integer("rmcast_udp_port", 27_182, 1, 65_535, "The UDP port, which ranks and jobs can share");
    static final Parameter<Integer> TTL =
            Parameter.integer("rmcast_udp_ttl", 1, 0, 255, "The datagrams' time to live; 1 keeps them in the subnet");
    static final Parameter<Integer> DATAGRAM = Parameter.integer(
            "rmcast_udp_datagram_size",
            1400,
            256,
            65_507,
            "The most bytes in a datagram; keep it 28 below the MTU, or lower");
    static final Parameter<Integer> WINDOW = Parameter.integer(
            "rmcast_udp_window",
            64,
            1,
            4096,
            "How many datagrams a sender may be ahead of a channel's slowest receiver");
    static final Parameter<Duration> TIMEOUT = Parameter.seconds(
            "rmcast_udp_timeout", 10, "Seconds of repairs in vain after which a channel fails; 0 is no limit");

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(INTERFACE, GROUP, PORT, TTL, DATAGRAM, WINDOW, TIMEOUT);
    }

    @Override
    public Channels open(Node node, Messenger messenger, Bytes key, Channels.Listener listener) {
        Datagrams carrier = new Datagrams(node, messenger.self(), key, new GroupSocket(node));
        return CarriedChannels.open(node, messenger, "udp", carrier, listener);
    }

    private static Optional<Inet4Address> parseGroup(String text) {
        if (text.strip().equalsIgnoreCase(AUTO)) {
            return Optional.empty();
        }
        Inet4Address group = Inet4Address.ofLiteral(text.strip());
        if (!group.isMulticastAddress()) {
            throw new IllegalArgumentException(text);
        }
        return Optional.of(group);
    }
}
