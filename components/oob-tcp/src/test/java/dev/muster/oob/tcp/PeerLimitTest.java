package dev.muster.oob.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.ProcessName;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.oob.Lane;
import dev.muster.oob.Oob;
import dev.muster.testkit.OobContract;
import dev.muster.testkit.RealTimeLoop;
import dev.muster.testkit.TestNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The whole contract again with room for one connection, and what only a limit brings. */
class PeerLimitTest extends OobContract {
    @Override
    protected Oob component() {
        return new TcpOob();
    }

    @Override
    protected TestNode node(int index) {
        return super.node(index)
                .withParameter("oob_tcp_if_include", "127.0.0.0/8")
                .withParameter("oob_tcp_peer_limit", "1");
    }

    private End open(int index, int limit) {
        return open(node(index).withParameter("oob_tcp_peer_limit", Integer.toString(limit)), SECRET);
    }

    private static Set<ProcessName> connected(End end) {
        return ((TcpTransport) end.transport).connectedPeers();
    }

    @ParameterizedTest
    @CsvSource({"1, 1, 3", "2, 1, 12", "3, 2, 12", "4, 2, 24", "5, 5, 16"})
    void randomTrafficKeepsItsOrderInEachLane(long seed, int limit, int size) {
        Random random = new Random(seed);
        List<End> all = IntStream.range(0, size).mapToObj(i -> open(i, limit)).toList();
        all.forEach(from -> all.stream().filter(to -> !to.equals(from)).forEach(from::learn));
        Map<List<Object>, List<Bytes>> sent = new HashMap<>();
        int total = 3000;
        for (int i = 0; i < total; i++) {
            int first = random.nextInt(size);
            End from = all.get(first);
            End to = all.get((first + 1 + random.nextInt(size - 1)) % size);
            Lane lane = random.nextBoolean() ? Lane.CONTROL : Lane.BULK;
            Bytes frame = new WireWriter()
                    .choice(lane)
                    .number(i)
                    .rest(Bytes.wrap(new byte[random.nextInt(300) == 0 ? 5 << 20 : random.nextInt(200)]))
                    .toBytes();
            sent.computeIfAbsent(List.of(from, to, lane), _ -> new ArrayList<>())
                    .add(frame);
            from.transport.send(to.name, lane, frame);
            AtomicInteger turns = new AtomicInteger(random.nextInt(12));
            loop.runUntil(() -> turns.getAndDecrement() == 0);
        }
        loop.runUntil(() -> all.stream().anyMatch(end -> !end.lost.isEmpty())
                || all.stream()
                                .flatMap(end -> end.frames.values().stream())
                                .mapToInt(List::size)
                                .sum()
                        >= total);
        loop.runUntil(() -> all.stream().allMatch(end -> connected(end).size() <= limit));
        all.forEach(end -> assertThat(end.reasons).isEmpty());
        sent.forEach((key, frames) -> assertThat(((End) key.get(1)).from((End) key.get(0)))
                .filteredOn(frame -> new WireReader(frame).choice(Lane.class).equals(key.get(2)))
                .isEqualTo(frames));
    }

    @Test
    void closesTheLeastRecentlyUsed() {
        End hub = open(0, 2);
        List<End> others = List.of(open(1), open(2), open(3));
        others.forEach(hub::learn);
        for (int i : new int[] {0, 1, 0, 2}) {
            exchange(hub, others.get(i));
        }
        loop.runUntil(() -> connected(hub).size() == 2);
        assertThat(connected(hub)).containsOnly(others.get(0).name, others.get(2).name);
    }

    @Test
    void reachesACallerAgainWhoseContactItWasNeverGiven() {
        End hub = open(0);
        List<End> callers = List.of(open(1), open(2), open(3));
        for (End caller : callers) {
            caller.learn(hub);
            exchange(caller, hub);
        }
        callers.forEach(caller -> exchange(hub, caller));
        assertThat(hub.lost).isEmpty();
    }

    @Test
    void aPeerThatDiedWithNoConnectionIsLostAtTheNextSend() {
        End hub = open(0);
        End first = open(1);
        End second = open(2);
        hub.learn(first);
        hub.learn(second);
        exchange(hub, first);
        exchange(hub, second);
        loop.runUntil(() -> connected(hub).size() == 1);
        first.transport.close();
        hub.send(first, "anybody there?");
        loop.runUntil(() -> !hub.lost.isEmpty());
        assertThat(hub.lost).containsExactly(first.name);
    }

    @Test
    void aStoppedPeerHoldsNobodyUpAndIsWaitedFor() {
        RealTimeLoop stoppable = new RealTimeLoop();
        End hub = open(0);
        End stopped = open(new TestNode(1, stoppable).withParameter("oob_tcp_if_include", "127.0.0.0/8"), SECRET);
        End other = open(2);
        hub.learn(stopped);
        hub.learn(other);
        hub.send(stopped, "before");
        runBoth(stoppable, () -> stopped.from(hub).size() == 1);
        // It does not answer the farewell.
        exchange(hub, other);
        runBoth(stoppable, () -> !connected(hub).contains(stopped.name));
        // It does not answer the dial.
        hub.send(stopped, "after");
        for (int i = 0; i < 3; i++) {
            exchange(hub, other);
            loop.skip(Duration.ofMinutes(1));
        }
        runBoth(stoppable, () -> stopped.from(hub).size() == 2 || !hub.lost.isEmpty());
        assertThat(hub.reasons).isEmpty();
    }

    private void runBoth(RealTimeLoop second, BooleanSupplier condition) {
        loop.runUntil(() -> {
            AtomicBoolean turned = new AtomicBoolean();
            second.post(() -> turned.set(true));
            second.runUntil(turned::get);
            return condition.getAsBoolean();
        });
    }
}
