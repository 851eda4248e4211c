package dev.muster.runtime.job;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Ranges;
import dev.muster.iof.Output;
import dev.muster.iof.OutputLayout;
import dev.muster.odls.Conditions;
import dev.muster.runtime.Timing;
import dev.muster.runtime.history.ReportOptions;
import dev.muster.runtime.placement.PlacementRequest;
import dev.muster.runtime.preload.JobPreload;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.protocol.ProgramSpec;
import dev.muster.runtime.stall.StallLimit;
import dev.muster.topology.TopologyQuery;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A job as the user asks for it.
 *
 * @param inputRank the rank that reads standard input, or {@link LaunchSpec#ALL_RANKS} or {@link LaunchSpec#NO_RANK}
 * @param inputRanks unless it is empty, those that {@link LaunchSpec#ALL_RANKS} stands for
 * @param inputInheritable whether a rank on the head's machine may have the head's own standard input
 * @param terminalRank the rank that has the user's terminal, or {@link LaunchSpec#NO_RANK}
 * @param forwardedSignals the numbers of those that go to the ranks' process groups
 * @param timeout zero for none
 * @param preload the files to preload, if any
 * @param stall present if the job is watched for stalls
 * @param timing present if the user wants to see it
 */
public record JobRequest(
        PlacementRequest placement,
        List<ProgramSpec> programs,
        Environment environment,
        Conditions conditions,
        int inputRank,
        Ranges inputRanks,
        boolean inputInheritable,
        int terminalRank,
        boolean tagged,
        boolean timestamped,
        Optional<Bytes> filePrefix,
        OutputLayout layout,
        List<Integer> forwardedSignals,
        boolean reportExits,
        Duration timeout,
        @Nullable StallLimit stall,
        boolean reportBindings,
        OptionalInt maxRestarts,
        @Nullable JobPreload preload,
        @Nullable Timing timing,
        @Nullable ReportOptions report,
        SpawnOptions spawnOptions,
        TimeLimitOptions timeLimit) {

    /** Returns what the sources of a topology may know of it. hwloc's variables on the head serve a job that lacks them. */
    public TopologyQuery topologyQuery(Environment ofHead) {
        ProgramSpec first = programs.getFirst();
        return TopologyQuery.of(
                ofHead.copy()
                        .removeIf(name -> !name.startsWith("HWLOC_"))
                        .setAll(environment)
                        .setAll(first.variables()),
                first.directory().toString(),
                first.command().isEmpty() ? "" : first.command().getFirst().toString());
    }

    /** Returns the prefix or the patterns of its output files. */
    public List<Bytes> fileNames() {
        List<Bytes> names = new ArrayList<>();
        if (filePrefix.isPresent()) {
            names.add(filePrefix.get());
        } else if (layout.hasFiles()) {
            for (Output.Channel channel : Output.Channel.values()) {
                layout.file(channel).ifPresent(pattern -> names.add(pattern.text()));
            }
        }
        return names;
    }
}
