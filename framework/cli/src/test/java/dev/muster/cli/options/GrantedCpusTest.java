package dev.muster.cli.options;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Ranges;
import dev.muster.ras.Host;
import dev.muster.ras.Ras;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.placement.Occupancy;
import dev.muster.runtime.placement.Planner;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.VirtualLoop;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A scheduler has granted two slots on a host of four cores, each with two threads. */
class GrantedCpusTest {
    private static final Topology MACHINE = Topology.uniform(1, 4, 2);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2 | 8 | -n 2                    | 2 2
            3 | 6 | -n 2                    | 3 3
            2 | 4 | -n 2                    | 4 4
            2 | 8 | -n 1 -H a:1             | 0
            2 | 8 | -n 1                    | 0
            8 | 16| -n 2                    | 0 0
            2 | 8 | -n 5 --oversubscribe    | 0 0 0 0 0
            2 | 8 | -n 2 --bind-to none     | 0 0
            2 | 8 | -n 2 --bind-to hwthread | 1 1
            2 | 8 | -n 2 --map-by slot:PE=2 | 4 4
            2 | 8 | -n 2 --map-by node      | 2 2
            """)
    void eachRankGetsItsCpusUnlessOptionsSayOtherwise(int perRank, int inAll, String options, String threads) {
        check(Host.stated("a", 2, new Host.Origin("a job", "")).withCpus(perRank, inAll), options, threads);
    }

    @Test
    void aJobThatLeavesSlotsIsBoundWhereTheHeadKnowsAllJobs() {
        check(Host.stated("a", 2, Occupancy.POOL).withCpus(2, 8), "-n 1", "2");
    }

    private static void check(Host host, String options, String threads) {
        Ras scheduler = (_, _) -> List.of(host);
        List<Ranges> cpus = new Planner(
                        new TestNode(0, new VirtualLoop()),
                        List.of(scheduler),
                        PlacementTest.MAPPERS,
                        PlacementOptionsTest.request(options),
                        "localhost"::equals)
                .plan(_ -> MACHINE)
                .cpusOn(0, MACHINE, Ranges.NONE);
        assertThat(cpus.stream().map(own -> Integer.toString(own.size())).collect(Collectors.joining(" ")))
                .isEqualTo(threads);
        assertThat(cpus.stream().reduce(Ranges.NONE, Ranges::union).size())
                .isEqualTo(cpus.stream().mapToInt(Ranges::size).sum());
    }
}
