package dev.muster.cli.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.rmaps.Device;
import dev.muster.rmaps.Topology;
import dev.muster.rmaps.TopologyBuilder;
import dev.muster.runtime.placement.Destination;
import dev.muster.runtime.placement.GpuLoad;
import dev.muster.runtime.placement.Occupancy;
import dev.muster.runtime.placement.Plan;
import dev.muster.runtime.placement.Planner;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.VirtualLoop;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How GPUs decide the number of ranks and their hosts. Each host has four cores, and as many GPUs as the digit in its name. */
class GpuSlotsTest {
    private static Topology machine(String host) {
        Topology cpus = Topology.uniform(1, 4, 1);
        TopologyBuilder machine = new TopologyBuilder(cpus);
        int gpus = host.matches(".[0-9]") ? host.charAt(1) - '0' : 3;
        for (int gpu = 0; gpu < gpus; gpu++) {
            machine.gpu(Device.at("0000:1" + gpu + ":00.0", Device.Vendor.NVIDIA, cpus.cpus()));
        }
        return machine.build();
    }

    private static Planner planner(String perRank, String arguments) {
        return PlacementTest.planner(
                new TestNode(0, new VirtualLoop()),
                PlacementTest.MAPPERS,
                "--gpus-per-rank " + perRank + " " + arguments);
    }

    /** Returns the host and the GPUs of each rank. */
    private static String places(Planner planner) {
        Plan plan = planner.plan(GpuSlotsTest::machine);
        return IntStream.range(0, plan.map().size())
                .mapToObj(rank -> plan.hosts().get(plan.map().nodeOf(rank)).name() + ":"
                        + plan.placesOn(plan.map().nodeOf(rank))
                                .get(Ranges.of(plan.map().ranksOn(plan.map().nodeOf(rank)))
                                        .indexOf(rank))
                                .gpus())
                .collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1   | PROG                                | head:0 head:1 head:2
            1   | -H a2,b1                            | a2:0 a2:1 b1:0
            1   | -H a2,b0,c1 --map-by node           | a2:0 c1:0 a2:1
            1   | -H a6                               | a6:0 a6:1 a6:2 a6:3 a6:4 a6:5
            2   | -H a5,b1                            | a5:0-1 a5:2-3
            1/2 | -H a2                               | a2:0 a2:0 a2:1 a2:1
            1   | -H a3:1,b1:8                        | a3:0 b1:0
            1   | -H a3:1,b1:8 --oversubscribe        | a3:0 a3:1 a3:2 b1:0
            1   | -H a0:8,b1:8,c4:8 -n 3              | b1:0 c4:0 c4:1
            1   | -H a1:1,b3:1 -n 4 --oversubscribe   | a1:0 b3:0 b3:1 b3:2
            1   | -H a4,b2 -N 2                       | a4:0 a4:1 b2:0 b2:1
            1   | -H a1,b2 -N 2 -n 2                  | b2:0 b2:1
            1   | -H a1,b3 --map-by cycle -n 4        | a1:0 b3:0 b3:1 b3:2
            1   | -H a0,b1,c2 --nnodes 1              | c2:0 c2:1
            1   | -H a2,b1 -n 1 PROG : PROG           | a2:0 a2:1 b1:0
            1/2 | -H a1 -n 1 PROG : -n 1 PROG         | a1:0 a1:0
            """)
    void ranksGoWhereTheGpusAre(String perRank, String arguments, String expected) {
        assertThat(places(planner(perRank, arguments))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1   | -H a2,b2,c0 -n 5                    | 5 ranks to place with --gpus-per-rank 1, and room for 4;  a2,b2: each 2 GPUs;  c0: no GPU;
            1   | -H a2:8 -n 3 --oversubscribe        | and room for 2;  a2: 2 GPUs;Ask for fewer ranks, name more hosts, or let ranks share a GPU with --gpus-per-rank 1/2.
            1   | -H a0                               | a0: no GPU;Name hosts that have GPUs
            2   | -H a1,b1                            | 1 rank to place with --gpus-per-rank 2, and room for 0
            1   | -H a4,b1 -N 2                       | 4 ranks to place with --gpus-per-rank 1, and room for 3;  a4: 4 GPUs;  b1: 1 GPU;
            1   | -H a4,b0 -N 2                       | b0: no GPU
            1   | -H a4:4,b1:4 -ppn 2                 | b1: 1 GPU
            1   | -H a1,b1 -N 2 -n 2                  | a1: 1 GPU
            1   | -H a1,a1 --map-by seq -n 2          | a1: 1 GPU
            1   | -H a4:1,b1:4 -n 3                   | a4: 4 GPUs, but 1 free slot;  b1: 1 GPU;
            1   | -H a4:1 -n 2                        | too few slots: 2 ranks to place, and 1 slot free
            1   | -H a2 PROG : PROG                   | a2: 2 GPUs, which also serve 2 ranks of earlier programs
            """)
    void tooFewAreRefusedWithEachHostsCount(String perRank, String arguments, String expected) {
        assertThatThrownBy(() -> places(planner(perRank, arguments)))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(expected.replace(';', '\n'));
    }

    @Test
    void everyHostIsAskedForItsGpusEvenIfItsSlotsAreStated() {
        assertThat(planner("1", "-H a2:2,b2:2 -n 1").hostsToAsk())
                .map(Destination::name)
                .containsExactly("a2", "b2");
    }

    @Test
    void theUserHearsOfGpusThatGetNoRankUnlessHeGaveTheCount() {
        assertThat(planner("1", "-H a4:1,b0:4,c2:4").unusedGpus(GpuSlotsTest::machine))
                .contains("""
                with --gpus-per-rank 1, some hosts are not fully used
                  a4: 4 GPUs and 1 rank, for lack of slots
                  b0: no GPU and 0 ranks
                To use all their GPUs, give them more slots or add --oversubscribe.""");
        assertThat(planner("1", "-H a4:1 -n 1").unusedGpus(GpuSlotsTest::machine))
                .isEmpty();
        assertThat(planner("1", "-H a4 -N 1").unusedGpus(GpuSlotsTest::machine)).isEmpty();
        assertThat(planner("1/2", "-H a4,b2").unusedGpus(GpuSlotsTest::machine)).isEmpty();
    }

    @Test
    void fractionsOfSeveralJobsAddUpExactly() {
        GpuLoad held = GpuLoad.of(Ranges.of(0, 2), 2).plus(GpuLoad.of(Ranges.of(2), 3));
        Occupancy others = new Occupancy(Map.of(), Map.of(), Map.of("a3", held));
        assertThat(places(planner("1/6", "-H a3:9 -n 5").beside(others))).isEqualTo("a3:2 a3:0 a3:0 a3:0 a3:1");
        assertThat(places(planner("1/2", "-H a3:9").beside(others))).isEqualTo("a3:0 a3:1 a3:1");
        assertThat(places(planner("1", "-H a3:9").beside(others))).isEqualTo("a3:1");
    }
}
