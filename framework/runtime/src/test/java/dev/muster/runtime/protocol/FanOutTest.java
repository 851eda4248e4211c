package dev.muster.runtime.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.ProcessName;
import dev.muster.core.Ranges;
import dev.muster.oob.Lane;
import dev.muster.oob.Transport;
import dev.muster.routed.Routes;
import dev.muster.routed.shared.Directory;
import dev.muster.routed.shared.Router;
import dev.muster.runtime.JobLoop;
import dev.muster.testkit.TestNetwork;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.VirtualLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;

/** Real routers in a binary tree, over links that the test can kill, stall or make stutter. */
class FanOutTest {
    private record Count() {}

    private static final int SIZE = 63;
    private static final Duration TIMEOUT = Duration.ofSeconds(2);

    private final VirtualLoop loop = new VirtualLoop();
    private final List<Router> routers = new ArrayList<>();
    private final int[] timesActed = new int[SIZE];
    private final Set<Integer> dead = new HashSet<>();
    private final Set<Integer> slow = new HashSet<>();
    private final Set<Integer> headsPeers = new TreeSet<>();
    private final Map<Integer, Bytes> results = new TreeMap<>();
    private long endedNs = -1;
    private int copies = 1;

    private void send() {
        Routes tree = TestNetwork.tree(SIZE, member -> (member - 1) / 2);
        for (int daemon = 0; daemon < SIZE; daemon++) {
            Router router = new Router(new TestNode(daemon, loop));
            router.useTransport(new Wires(daemon));
            router.useRoutes(tree, Directory.NONE);
            FanOut.obey(
                    channel(router),
                    Count.class,
                    _ -> Bytes.utf8(router.self() + " acted " + ++timesActed[router.self()]));
            routers.add(router);
        }
        new FanOut(channel(routers.getFirst()), _ -> false).send(new Count(), TIMEOUT, all -> {
            assertThat(endedNs).isNegative();
            results.putAll(all);
            endedNs = loop.nowNs();
        });
        loop.advance(Duration.ofMinutes(1));
        assertThat(results).hasSize(SIZE - dead.size());
        for (int daemon = 0; daemon < SIZE; daemon++) {
            assertThat(timesActed[daemon]).isEqualTo(dead.contains(daemon) ? 0 : 1);
            assertThat(results.get(daemon)).isEqualTo(dead.contains(daemon) ? null : Bytes.utf8(daemon + " acted 1"));
        }
    }

    @Test
    void withNoFaultTheHeadSpeaksOnlyToItsChildren() {
        copies = 2;
        send();
        assertThat(headsPeers).containsExactly(1, 2);
        assertThat(Duration.ofNanos(endedNs)).isLessThan(Duration.ofMillis(20));
    }

    @Test
    void deadRelaysOneBelowTheOtherCostAboutOneTimeout() {
        dead.addAll(List.of(1, 3, 7, 15, 13));
        send();
        assertThat(Duration.ofNanos(endedNs))
                .isLessThanOrEqualTo(TIMEOUT.multipliedBy(5).dividedBy(4));
        Routes tree = routers.getFirst().routes();
        assertThat(headsPeers).allMatch(peer -> peer == 2 || tree.isWithin(peer, 1) || tree.isWithin(peer, 13));
    }

    @Test
    void aCommandThatComesLateDownTheTreeIsNotCarriedOutAgain() {
        slow.add(2);
        send();
        assertThat(Duration.ofNanos(endedNs)).isLessThan(TIMEOUT);
    }

    private LaunchChannel channel(Router router) {
        return new LaunchChannel(
                router, 0, Ranges.below(SIZE), new JobLoop(new TestNode(router.self(), loop), Assertions::fail));
    }

    private final class Wires implements Transport {
        private final int self;

        Wires(int self) {
            this.self = self;
        }

        @Override
        public void send(ProcessName peer, Lane lane, Bytes frame) {
            if (self == Router.HEAD) {
                headsPeers.add(peer.rank());
            }
            Duration delay = Duration.ofMillis(slow.contains(self) && peer.rank() > self ? 10_000 : 1);
            for (int copy = 0; copy < copies && !dead.contains(peer.rank()); copy++) {
                loop.after(delay, () -> routers.get(peer.rank()).received(self, frame));
            }
        }

        @Override
        public Bytes contact() {
            return Bytes.EMPTY;
        }

        @Override
        public boolean reachesAnyPeer() {
            return true;
        }

        @Override
        public void learn(ProcessName peer, Bytes contact) {}

        @Override
        public void close() {}
    }
}
