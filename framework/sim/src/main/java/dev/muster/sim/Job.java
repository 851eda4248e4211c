package dev.muster.sim;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Ranges;
import dev.muster.odls.Conditions;
import dev.muster.rmaps.Policy;
import dev.muster.runtime.job.JobRequest;
import dev.muster.runtime.placement.Binding;
import dev.muster.runtime.placement.PlacementRequest;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.protocol.ProgramSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A simulated job, on the hosts n1, n2 and so on.
 *
 * @param headRunsRanks whether the head is on n1, or on a host of its own
 * @param script each rank goes through those of the fences that it takes part in, and exits
 */
record Job(
        int nodes,
        int ranksPerNode,
        boolean headRunsRanks,
        boolean mapByNode,
        List<Fence> script,
        int spareNodes,
        boolean restarts) {
    private static final int MANY_RESTARTS = 100;

    Job(int nodes, int ranksPerNode, boolean headRunsRanks, boolean mapByNode, List<Fence> script) {
        this(nodes, ranksPerNode, headRunsRanks, mapByNode, script, 0, false);
    }

    record Fence(Ranges ranks, int bytesPerRank, boolean isBarrier) {}

    int ranks() {
        return nodes * ranksPerNode;
    }

    String headHost() {
        return headRunsRanks ? "n1" : "head";
    }

    JobRequest request() {
        PlacementRequest placement = new PlacementRequest(
                List.of(new PlacementRequest.Part(
                        OptionalInt.of(ranks()), "n[1-" + (nodes + spareNodes) + "]:" + ranksPerNode, null)),
                new Policy(mapByNode ? List.of("node") : List.of()),
                PlacementRequest.Numbering.AS_MAPPED,
                Optional.empty(),
                false,
                Binding.DEFAULT);
        return new JobRequest(
                placement,
                List.of(new ProgramSpec(List.of(Bytes.utf8("simulated")), new Environment(), Bytes.utf8("/"), false)),
                new Environment(),
                new Conditions("sim", 0, Map.of(), OptionalInt.empty(), true, Duration.ofSeconds(2)),
                LaunchSpec.NO_RANK,
                false,
                false,
                false,
                Optional.empty(),
                Duration.ZERO,
                false,
                restarts ? OptionalInt.of(MANY_RESTARTS) : OptionalInt.empty(),
                null,
                null);
    }
}
