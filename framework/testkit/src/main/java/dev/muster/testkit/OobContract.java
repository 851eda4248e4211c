package dev.muster.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.ProcessName;
import dev.muster.oob.Lane;
import dev.muster.oob.Oob;
import dev.muster.oob.Transport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What every oob component must do. */
public abstract class OobContract {
    protected static final Bytes SECRET = Bytes.utf8("the secret of the run under test");

    protected final RealTimeLoop loop = new RealTimeLoop();
    private final List<End> ends = new ArrayList<>();

    protected OobContract() {}

    protected abstract Oob component();

    /** Override to set the parameters that the component needs. */
    protected TestNode node(int index) {
        return new TestNode(index, loop);
    }

    /** An open transport, and all that its listener has heard. */
    protected static final class End {
        public final ProcessName name;
        public final Transport transport;
        public final Map<ProcessName, List<Bytes>> frames = new HashMap<>();
        public final List<ProcessName> lost = new ArrayList<>();
        public final List<String> reasons = new ArrayList<>();
        private Runnable afterFrame = () -> {};

        private End(Oob oob, Node node, Bytes secret) {
            name = node.self();
            transport = oob.open(node, secret, new Transport.Listener() {
                @Override
                public void received(ProcessName peer, Bytes frame) {
                    frames.computeIfAbsent(peer, _ -> new ArrayList<>()).add(frame);
                    afterFrame.run();
                }

                @Override
                public void lost(ProcessName peer, String reason) {
                    lost.add(peer);
                    reasons.add(reason);
                }
            });
        }

        public void learn(End peer) {
            transport.learn(peer.name, peer.transport.contact());
        }

        public void send(End peer, String text) {
            transport.send(peer.name, Lane.CONTROL, Bytes.utf8(text));
        }

        public List<Bytes> from(End peer) {
            return frames.getOrDefault(peer.name, List.of());
        }
    }

    protected final End open(Node node, Bytes secret) {
        End end = new End(component(), node, secret);
        ends.add(end);
        return end;
    }

    protected final End open(int index) {
        return open(node(index), SECRET);
    }

    /** Lets the first reach the second: by its contact, or else by a launch stream between them. */
    protected final void introduce(End first, End second) {
        if (first.transport.reachesAnyPeer()) {
            first.learn(second);
        } else {
            TestConduit stream = new TestConduit(loop);
            assertThat(first.transport.adopt(second.name, stream)).isTrue();
            assertThat(second.transport.adopt(first.name, stream.otherEnd())).isTrue();
        }
    }

    /** Sends a frame there and one back. */
    protected final void exchange(End first, End second) {
        int there = second.from(first).size();
        int back = first.from(second).size();
        first.send(second, "ping");
        loop.runUntil(() -> second.from(first).size() > there);
        second.send(first, "pong");
        loop.runUntil(() -> first.from(second).size() > back);
    }

    private List<End> connectedPair() {
        End a = open(0);
        End b = open(1);
        introduce(a, b);
        exchange(a, b);
        a.frames.clear();
        b.frames.clear();
        return List.of(a, b);
    }

    @AfterEach
    public void closeAll() {
        ends.forEach(end -> end.transport.close());
        ends.clear();
    }

    @Test
    public void framesOfEverySizeArriveWholeAndInOrderBothWaysAtOnce() {
        List<End> pair = connectedPair();
        Random random = new Random(1);
        List<Bytes> sent = new ArrayList<>();
        for (int length : new int[] {0, 1, 3, 65_536, 0, 1 << 20, 7, 20 << 20, 100}) {
            byte[] frame = new byte[length];
            random.nextBytes(frame);
            sent.add(Bytes.wrap(frame));
        }
        End a = pair.getFirst();
        End b = pair.getLast();
        for (Bytes frame : sent) {
            a.transport.send(b.name, Lane.BULK, frame);
            b.transport.send(a.name, Lane.CONTROL, frame);
        }
        loop.runUntil(() -> a.from(b).size() == sent.size() && b.from(a).size() == sent.size());
        assertThat(a.from(b)).isEqualTo(sent);
        assertThat(b.from(a)).isEqualTo(sent);
    }

    @Test
    public void controlOvertakesWaitingBulk() {
        List<End> pair = connectedPair();
        End a = pair.getFirst();
        End b = pair.getLast();
        Bytes block = Bytes.wrap(new byte[1 << 20]);
        for (int i = 0; i < 64; i++) {
            a.transport.send(b.name, Lane.BULK, block);
        }
        a.send(b, "urgent");
        loop.runUntil(() -> b.from(a).size() == 65);
        assertThat(b.from(a).indexOf(Bytes.utf8("urgent"))).isBetween(0, 63);
    }

    @Test
    public void peersThatAllDialEachOtherAtOnceLoseNothing() {
        List<End> all = IntStream.range(0, 8).mapToObj(this::open).toList();
        List<Bytes> sent = new ArrayList<>();
        all.forEach(from -> all.stream().filter(to -> !to.equals(from)).forEach(to -> introduce(from, to)));
        for (int round = 0; round < 30; round++) {
            String text = "frame " + round;
            sent.add(Bytes.utf8(text));
            all.forEach(from -> all.stream().filter(to -> !to.equals(from)).forEach(to -> from.send(to, text)));
            AtomicBoolean turned = new AtomicBoolean();
            loop.post(() -> turned.set(true));
            loop.runUntil(turned::get);
        }
        for (End end : all) {
            loop.runUntil(
                    () -> end.frames.values().stream().mapToInt(List::size).sum() >= 7 * sent.size());
            assertThat(end.frames.values()).hasSize(7).containsOnly(sent);
        }
        all.forEach(end -> assertThat(end.lost).isEmpty());
    }

    @Test
    public void lastFramesArriveAndThenThePeerIsLostOnce() {
        List<End> pair = connectedPair();
        End a = pair.getFirst();
        End b = pair.getLast();
        b.send(a, "goodbye");
        b.transport.close();
        a.send(b, "too late");
        assertThat(a.lost).isEmpty();
        loop.runUntil(() -> !a.lost.isEmpty());
        assertThat(a.from(b)).containsExactly(Bytes.utf8("goodbye"));

        a.send(b, "dropped");
        End other = open(2);
        introduce(a, other);
        exchange(a, other);
        assertThat(a.lost).containsExactly(b.name);
        assertThat(b.lost).isEmpty();
        assertThat(b.frames).isEmpty();
    }

    @Test
    public void aLostPeerIsReachedAgainOnceItsContactIsLearnt() {
        List<End> pair = connectedPair();
        End a = pair.getFirst();
        pair.getLast().transport.close();
        loop.runUntil(() -> !a.lost.isEmpty());
        End again = open(1);
        a.send(again, "dropped");
        introduce(a, again);
        exchange(a, again);
        assertThat(again.from(a)).containsExactly(Bytes.utf8("ping"));
    }

    @Test
    public void aListenerThatClosesTheTransportHearsNoMore() {
        List<End> pair = connectedPair();
        End a = pair.getFirst();
        End b = pair.getLast();
        b.afterFrame = b.transport::close;
        a.send(b, "first");
        a.send(b, "second");
        loop.runUntil(() -> !a.lost.isEmpty());
        assertThat(b.from(a)).containsExactly(Bytes.utf8("first"));
        assertThat(b.lost).isEmpty();
    }

    @Test
    public void aProcessWithAnotherSecretIsNeverHeard() {
        End a = open(0);
        End outsider = open(node(1), Bytes.utf8("the secret of some other run"));
        outsider.learn(a);
        outsider.send(a, "let me in");
        loop.runUntil(() -> !outsider.lost.isEmpty());
        End b = open(1);
        introduce(b, a);
        exchange(b, a);
        assertThat(a.from(b)).containsExactly(Bytes.utf8("ping"));
        assertThat(a.lost).isEmpty();
    }
}
