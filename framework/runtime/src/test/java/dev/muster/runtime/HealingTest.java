package dev.muster.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.ProcessName;
import dev.muster.core.Ranges;
import dev.muster.core.WireWriter;
import dev.muster.oob.Lane;
import dev.muster.oob.Transport;
import dev.muster.routed.Routes;
import dev.muster.routed.shared.Directory;
import dev.muster.routed.shared.HealedRoutes;
import dev.muster.routed.shared.Router;
import dev.muster.testkit.TestNetwork;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.VirtualLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** Real routers in a tree, of which relays die while messages are on their way. */
class HealingTest {
    private static final int SIZE = 12;
    private static final int MESSAGES = 60;

    private final VirtualLoop loop = new VirtualLoop();
    private final List<Router> routers = new ArrayList<>();
    private final Set<Integer> dead = new HashSet<>();
    private final Map<String, List<Long>> heard = new TreeMap<>();
    private final int[] eras = new int[SIZE];
    private final int[] framesFrom = new int[SIZE];

    private record View(int era, Set<Integer> absent) implements Directory {
        @Override
        public int size() {
            return SIZE;
        }

        @Override
        public Bytes contact(int member) {
            return Bytes.EMPTY;
        }

        @Override
        public String rack(int member) {
            return "";
        }

        @Override
        public boolean isPresent(int member) {
            return !absent.contains(member);
        }
    }

    @Property(seed = "1", tries = 200)
    void survivorsGetEachMessageOnceAndInOrder(@ForAll @IntRange(min = 1, max = 3) int radix, @ForAll long seed) {
        new HealingTest().run(TestNetwork.tree(SIZE, member -> (member - 1) / radix), new Random(seed));
    }

    @Test
    void theReceiptForAStreamLeavesWithItsCreditAndNoSooner() {
        start(TestNetwork.tree(SIZE, _ -> Router.HEAD));
        for (int piece = 0; piece < 16; piece++) {
            routers.get(1).send(Router.HEAD, "count", Lane.BULK, Bytes.wrap(new byte[64 << 10]));
        }
        loop.advance(Duration.ofMillis(20));
        assertThat(heard.get("1>0")).hasSize(16);
        assertThat(framesFrom[Router.HEAD]).isZero();

        routers.getFirst().send(1, "count", Lane.CONTROL, Bytes.wrap(new byte[1]));
        loop.advance(Duration.ofMillis(20));
        routers.get(1).resend();
        assertThat(framesFrom[1]).isEqualTo(16);
    }

    private void start(Routes tree) {
        for (int member = 0; member < SIZE; member++) {
            Router router = new Router(new TestNode(member, loop));
            router.useTransport(new Wires(member));
            router.outliveRelays();
            router.listen(
                    "count",
                    (from, message) -> heard.computeIfAbsent(from + ">" + router.self(), _ -> new ArrayList<>())
                            .add(message.number()));
            routers.add(router);
        }
        install(0, tree, new View(1, Set.of()));
        loop.advance(Duration.ofSeconds(1));
    }

    private void run(Routes tree, Random random) {
        start(tree);
        for (int count = 0; count < MESSAGES; count++) {
            Bytes message = new WireWriter().number(count).toBytes();
            routers.getFirst().multicast(Ranges.below(SIZE), "count", Lane.BULK, message);
            for (int member = 1; member < SIZE; member++) {
                routers.get(member).send(Router.HEAD, "count", Lane.BULK, message);
            }
            if (random.nextInt(15) == 0 && dead.add(random.nextInt(1, SIZE))) {
                View view = new View(dead.size() + 1, Set.copyOf(dead));
                loop.after(Duration.ofMillis(random.nextInt(300)), () -> install(0, tree, view));
            }
            loop.advance(Duration.ofMillis(random.nextInt(20)));
        }
        loop.advance(Duration.ofSeconds(5));

        List<Long> all = LongStream.range(0, MESSAGES).boxed().toList();
        for (int member = 1; member < SIZE; member++) {
            if (!dead.contains(member)) {
                assertThat(heard.get("0>" + member)).isEqualTo(all);
                assertThat(heard.get(member + ">0")).isEqualTo(all);
            }
        }
    }

    /** New routes travel down the new tree, as a wiring does. */
    private void install(int member, Routes tree, View view) {
        if (view.era > eras[member] && !dead.contains(member)) {
            eras[member] = view.era;
            Routes healed = new HealedRoutes(tree, view::isPresent);
            routers.get(member).useRoutes(healed, view);
            for (int child : healed.children(member)) {
                loop.after(latency(member, child), () -> install(child, tree, view));
            }
            routers.get(member).resend();
        }
    }

    private static Duration latency(int from, int to) {
        return Duration.ofMillis(1 + (7L * from + 3L * to) % 11);
    }

    private final class Wires implements Transport {
        private final int self;

        Wires(int self) {
            this.self = self;
        }

        @Override
        public void send(ProcessName peer, Lane lane, Bytes frame) {
            framesFrom[self]++;
            loop.after(latency(self, peer.rank()), () -> {
                if (!dead.contains(self) && !dead.contains(peer.rank())) {
                    routers.get(peer.rank()).received(self, frame);
                }
            });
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
