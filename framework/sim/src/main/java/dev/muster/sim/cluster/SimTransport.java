package dev.muster.sim.cluster;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.ProcessName;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.oob.Lane;
import dev.muster.oob.Transport;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One process's connections. It sends one frame at a time, and receives one at a time. */
final class SimTransport implements Transport {
    private static final long CONNECT_TIMEOUT_NS = 10_000_000_000L;

    /** About how long Linux tries to deliver on a connection whose other end is silent. */
    private static final long SEND_TIMEOUT_NS = 900_000_000_000L;

    /** Crossings of the network before a new connection carries its first frame. */
    private static final int HANDSHAKE_TRIPS = 4;

    private static final class Peer {
        @Nullable
        SimNode address;

        @Nullable
        SimNode connected;

        boolean lost;
        long lastControlNs;
        long lastNs;
        Bytes lastFrame = Bytes.EMPTY;
    }

    private final SimNode node;
    private final SimCluster cluster;
    private final Listener listener;
    private final Map<Integer, Peer> peers = new HashMap<>();
    private long sendingUntilNs;
    private long receivingUntilNs;
    private boolean closed;

    SimTransport(SimNode node, Listener listener) {
        this.node = node;
        this.cluster = node.cluster;
        this.listener = listener;
        node.transport = this;
        node.atExit(_ -> close());
    }

    @Override
    public Bytes contact() {
        return new WireWriter().number(node.pid).toBytes();
    }

    @Override
    public boolean reachesAnyPeer() {
        return node.get(SimOob.ANY_PEER);
    }

    @Override
    public void learn(ProcessName name, Bytes contact) {
        Peer peer = peer(name.rank());
        peer.address = cluster.processes.get(new WireReader(contact).integer());
        peer.lost = false;
    }

    @Override
    public void send(ProcessName name, Lane lane, Bytes frame) {
        Peer peer = peer(name.rank());
        if (closed || peer.lost) {
            return;
        }
        boolean connects = peer.connected == null;
        SimNode to = connects ? peer.address : peer.connected;
        if (to == null) {
            node.post(() -> lose(name.rank(), "it has not connected, and its address is not known", listener::lost));
            return;
        }
        peer.connected = to;
        CostModel model = cluster.model;
        cluster.traffic.count(node, to, frame.length(), connects);
        SimCluster.Effect effect = cluster.onFrame.apply(node, to);

        long startNs = Math.max(node.nowNs(), sendingUntilNs);
        sendingUntilNs = startNs + model.costNs(frame.length(), connects);
        long firstByteNs = startNs
                + model.costNs(0, connects)
                + model.latencyNs() * (connects ? 1 + HANDSHAKE_TRIPS : 1)
                + effect.delayNs();
        // A control frame may overtake a bulk frame, and nothing else overtakes.
        long dueNs = Math.max(firstByteNs, lane == Lane.CONTROL ? peer.lastControlNs : peer.lastNs);
        peer.lastNs = Math.max(peer.lastNs, dueNs);
        if (lane == Lane.CONTROL) {
            peer.lastControlNs = dueNs;
        }
        Bytes repeat = effect.repeats() && !connects ? peer.lastFrame : Bytes.EMPTY;
        peer.lastFrame = cluster.mayRepeat && lane == Lane.CONTROL ? frame : Bytes.EMPTY;
        cluster.time.at(dueNs, () -> {
            long timeoutNs = connects ? CONNECT_TIMEOUT_NS : SEND_TIMEOUT_NS;
            if (cluster.isCutBeyond(node.host, to.host, dueNs + timeoutNs)) {
                node.afterNs(timeoutNs, () -> {
                    if (to.equals(peer.connected)) {
                        lose(to.index, "the connection timed out", connects ? listener::unanswered : listener::lost);
                    }
                });
                return;
            }
            cluster.whenLinked(node, to.host, () -> {
                if (!repeat.isEmpty()) {
                    reach(to, repeat, false);
                }
                reach(to, frame, connects);
            });
        });
    }

    private void reach(SimNode to, Bytes frame, boolean connects) {
        SimTransport other = requireNonNull(to.transport);
        if (!other.accepts(node, connects)) {
            node.afterNs(
                    cluster.model.latencyNs(),
                    () -> afterReceiving(0, () -> {
                        if (connects) {
                            loseConnection(to, "the connection was refused");
                        }
                    }));
        } else {
            other.afterReceiving(cluster.model.costNs(frame.length(), connects), () -> {
                if (other.accepts(node, false)) {
                    to.hasHeardHead |= node.pid == 0;
                    other.listener.received(node.self(), frame);
                }
            });
        }
    }

    private boolean accepts(SimNode from, boolean connects) {
        Peer peer = peer(from.index);
        if (connects && !closed && !peer.lost && peer.connected == null) {
            peer.connected = from;
        }
        return !closed && from.equals(peer.connected);
    }

    private void afterReceiving(long costNs, Runnable action) {
        receivingUntilNs = Math.max(node.nowNs(), receivingUntilNs) + costNs;
        node.at(receivingUntilNs, action);
    }

    /** Drops what is under way from the process, and tells the listener. */
    void loseConnection(SimNode to, String reason) {
        if (to.equals(peer(to.index).connected)) {
            lose(to.index, reason, listener::lost);
        }
    }

    private void lose(int index, String reason, BiConsumer<ProcessName, String> report) {
        Peer peer = peer(index);
        if (!closed && !peer.lost) {
            peer.lost = true;
            hangUp(peer);
            report.accept(ProcessName.daemon(index), reason);
        }
    }

    /** The other end notices after the last frame. */
    private void hangUp(Peer peer) {
        SimNode to = peer.connected;
        peer.connected = null;
        if (to != null) {
            SimTransport other = requireNonNull(to.transport);
            to.at(
                    Math.max(peer.lastNs, node.nowNs() + cluster.model.latencyNs()),
                    () -> cluster.whenLinked(
                            node,
                            to.host,
                            () -> other.afterReceiving(0, () -> other.loseConnection(node, "the connection ended"))));
        }
    }

    @Override
    public void close() {
        closed = true;
        new TreeMap<>(peers).values().forEach(this::hangUp);
    }

    private Peer peer(int index) {
        return peers.computeIfAbsent(index, _ -> new Peer());
    }
}
