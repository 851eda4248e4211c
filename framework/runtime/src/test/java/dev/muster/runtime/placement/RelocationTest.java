package dev.muster.runtime.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Ranges;
import dev.muster.core.TaskMap;
import dev.muster.core.protocol.RecordCodec;
import dev.muster.rmaps.CpuSlots;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.binding.BindTo;
import dev.muster.runtime.binding.Binding;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RelocationTest {
    private static final Binding TO_CORES = Binding.to(BindTo.parse("core"));
    private static final Topology MACHINE = Topology.uniform(1, 2, 1);
    private static final Destination A = new Destination("a", null, false, "");
    private static final Destination B = new Destination("b", null, false, "");
    private static final Destination SPARE = new Destination("spare", null, false, "");

    private static Plan full(Binding binding, Map<Integer, CpuSlots> pinned) {
        return new Plan(List.of(A, B), TaskMap.of(0, 0, 1, 1), List.of(1, 3), 4, binding, pinned, Moves.NONE);
    }

    private static Plan restart(Plan before, int rank, Destination host) {
        Plan chosen = new Plan(List.of(host), TaskMap.of(0), List.of(1), 4, Binding.OFF, Map.of(), Moves.NONE);
        return new Relocation(before, Ranges.of(rank), false, _ -> true, _ -> MACHINE).apply(chosen);
    }

    /** By rank, as the daemons work it out from the launch message. */
    private static List<Ranges> cpus(Plan plan) {
        Moves moves = RecordCodec.decode(Moves.class, RecordCodec.encode(plan.moves()));
        return IntStream.range(0, plan.map().size())
                .mapToObj(rank -> {
                    int node = plan.map().nodeOf(rank);
                    int[] ranks = plan.map().ranksOn(node);
                    String host = plan.hosts().get(node).name();
                    return moves.bind(host, plan.binding(), MACHINE, ranks, plan.pinned(), Ranges.NONE)
                            .get(Arrays.binarySearch(ranks, rank));
                })
                .toList();
    }

    @Test
    void onlyTheRankThatMovedIsUnboundAndTheOthersKeepTheirCpus() {
        for (Binding binding : List.of(TO_CORES, Binding.DEFAULT)) {
            for (Destination target : List.of(B, SPARE)) {
                Plan moved = restart(full(binding, Map.of()), 0, target);
                assertThat(cpus(restart(restart(moved, 1, A), 2, B)))
                        .containsExactly(Ranges.NONE, Ranges.of(1), Ranges.of(0), Ranges.of(1));
            }
        }
    }

    @Test
    void aRankThatMovesAgainStillLeavesItsGapOnItsFirstHost() {
        Plan twice = restart(restart(full(TO_CORES, Map.of()), 0, SPARE), 0, B);
        assertThat(cpus(twice)).containsExactly(Ranges.NONE, Ranges.of(1), Ranges.of(0), Ranges.of(1));
    }

    @Test
    void aRankThatMovedKeepsToTheCpuSet() {
        Binding confined = new Binding(
                Level.NODE, 0, 0, Optional.empty(), Level.CORE, "1", false, BindTo.UNSAID, List.of(), Map.of());
        assertThat(cpus(restart(full(confined, Map.of()), 0, SPARE))).containsOnly(Ranges.of(1));
    }

    @Test
    void aRankfileHoldsForTheRanksThatStay() {
        Plan pinned = full(Binding.DEFAULT, Map.of(0, CpuSlots.parse("1"), 1, CpuSlots.parse("0")));
        assertThat(cpus(restart(pinned, 0, SPARE))).startsWith(Ranges.NONE, Ranges.of(0));
    }

    @Test
    void aPlanKnowsEachRanksProgram() {
        assertThat(IntStream.range(0, 4).map(full(TO_CORES, Map.of())::programOf))
                .containsExactly(0, 1, 1, 1);
    }
}
