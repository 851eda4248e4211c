package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.grpcomm.Group;
import dev.muster.grpcomm.Grpcomm;
import dev.muster.grpcomm.bruck.BruckGrpcomm;
import dev.muster.grpcomm.hier.HierGrpcomm;
import dev.muster.grpcomm.recdub.RecdubGrpcomm;
import dev.muster.grpcomm.ring.RingGrpcomm;
import dev.muster.grpcomm.tree.TreeGrpcomm;
import dev.muster.routed.Routes;
import dev.muster.routed.binomial.BinomialRouted;
import dev.muster.routed.direct.DirectRouted;
import dev.muster.routed.tree.TreeRouted;
import dev.muster.testkit.GrpcommContract;
import dev.muster.testkit.GrpcommDaemons;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.VirtualLoop;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** The grpcomm contract for every algorithm on the routes of every routed component. */
class CollectivesOnRoutesTest {
    private static List<Routes> realRoutes(int size) {
        TestNode node = new TestNode(0, new VirtualLoop());
        TestNode narrow = new TestNode(0, new VirtualLoop()).withParameter("routed_tree_radix", "3");
        return List.of(
                new TreeRouted().open(node, size),
                new TreeRouted().open(narrow, size),
                new BinomialRouted().open(node, size),
                new DirectRouted().open(node, size));
    }

    abstract static class OnRealRoutes extends GrpcommContract {
        private final Grpcomm component;

        OnRealRoutes(Grpcomm component) {
            this.component = component;
        }

        @Override
        protected Grpcomm component() {
            return component;
        }

        @Override
        protected List<Routes> trees(int size) {
            return realRoutes(size);
        }
    }

    @Nested
    class Tree extends OnRealRoutes {
        Tree() {
            super(new TreeGrpcomm());
        }
    }

    @Nested
    class Recdub extends OnRealRoutes {
        Recdub() {
            super(new RecdubGrpcomm());
        }
    }

    @Nested
    class Bruck extends OnRealRoutes {
        Bruck() {
            super(new BruckGrpcomm());
        }
    }

    @Nested
    class Ring extends OnRealRoutes {
        Ring() {
            super(new RingGrpcomm());
        }
    }

    @Nested
    class Hier extends OnRealRoutes {
        Hier() {
            super(new HierGrpcomm());
        }
    }

    @Test
    void tenThousandDaemonsShareTheirContributions() {
        List<Routes> all = realRoutes(10_000);
        all.forEach(routes -> assertNoDaemonCopies(new TreeGrpcomm(), routes));
        for (Grpcomm direct : List.of(new RecdubGrpcomm(), new BruckGrpcomm(), new HierGrpcomm())) {
            assertNoDaemonCopies(direct, all.getFirst());
        }
    }

    private static void assertNoDaemonCopies(Grpcomm component, Routes routes) {
        int size = routes.size();
        Group group = new Group("all", Ranges.below(size));
        List<Bytes> parts = IntStream.range(0, size)
                .mapToObj(member -> Bytes.utf8((member + " ").repeat(1000)))
                .toList();
        GrpcommDaemons daemons = new GrpcommDaemons(component, routes, 1);
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int member = 0; member < size; member++) {
            daemons.start(member, group, parts.get(member));
        }
        daemons.runUntilQuiet();
        long bytesEach = (threads.getCurrentThreadAllocatedBytes() - before) / size;

        assertThat(bytesEach)
                .as("allocated for each daemon, where the result is 50 MB")
                .isLessThan(100_000);
        for (int member : new int[] {0, 4097, size - 1}) {
            assertThat(daemons.results(member, group).getFirst().equals(parts))
                    .as("the result of %d", member)
                    .isTrue();
        }
    }
}
