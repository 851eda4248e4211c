package dev.muster.rmcast.udp;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.rmcast.carrier.LossyCarrier;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Carries each fragment in one sealed datagram. A rank that uses no channel never joins the group. */
final class Datagrams implements LossyCarrier {
    private static final int MAX_RANK_BYTES = 5;

    private final Node node;
    private final int self;
    private final Bytes key;
    private final Medium medium;
    private final int window;
    private final Duration patience;
    private @Nullable Sink sink;
    private @Nullable Seal seal;

    Datagrams(Node node, int self, Bytes key, Medium medium) {
        this.node = node;
        this.self = self;
        this.key = key;
        this.medium = medium;
        window = node.get(UdpRmcast.WINDOW);
        patience = node.get(UdpRmcast.TIMEOUT);
    }

    @Override
    public int fragmentBytes() {
        return node.get(UdpRmcast.DATAGRAM) - MAX_RANK_BYTES - Seal.BYTES;
    }

    @Override
    public int window() {
        return window;
    }

    @Override
    public Duration patience() {
        return patience;
    }

    @Override
    public void attach(Sink sink) {
        this.sink = sink;
    }

    @Override
    public void prepare() {
        if (seal == null) {
            Seal made = new Seal(key, node.self().job());
            medium.join(
                    node.get(UdpRmcast.GROUP).orElse(made.group()),
                    datagram -> made.open(datagram).ifPresent(this::arrived));
            seal = made;
        }
    }

    @Override
    public void carry(Ranges receivers, Bytes fragment) {
        medium.send(requireNonNull(seal)
                .close(new WireWriter().number(self).rest(fragment).toBytes()));
    }

    @Override
    public String explainGap(int receiver, boolean heardAny) {
        String path = "from rank " + self + " on " + node.hostName() + " to rank " + receiver;
        return (heardAny ? "a gap in the multicast " + path + " cannot be repaired" : "no multicast arrives " + path)
                + ": datagrams to " + medium.describe() + " were repeated in vain for " + patience.toMillis() / 1000.0
                + " s\n"
                + "Use --mca rmcast tree, which needs no multicast. Or check the firewall, the switches, "
                + UdpRmcast.INTERFACE.name() + " and " + (heardAny ? UdpRmcast.DATAGRAM : UdpRmcast.TTL).name() + ".";
    }

    @Override
    public void close() {
        medium.close();
    }

    private void arrived(Bytes content) {
        WireReader in = new WireReader(content);
        requireNonNull(sink).arrived(in.integer(), in.rest());
    }
}
