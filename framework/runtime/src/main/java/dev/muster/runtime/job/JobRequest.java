package dev.muster.runtime.job;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.filem.base.PreloadFolder;
import dev.muster.iof.Output;
import dev.muster.iof.OutputLayout;
import dev.muster.odls.Conditions;
import dev.muster.pmi.OtherJobs;
import dev.muster.rmaps.Policy;
import dev.muster.runtime.Timing;
import dev.muster.runtime.placement.PlacementRequest;
import dev.muster.runtime.preload.JobPreload;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.protocol.ProgramSpec;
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
 * @param inputInheritable whether a rank on the head may have the head's own standard input
 * @param forwardedSignals the numbers of those that go to the ranks' process groups
 * @param timeout zero for none
 * @param preload the files to preload, if any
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
        boolean tagged,
        boolean timestamped,
        Optional<Bytes> filePrefix,
        OutputLayout layout,
        List<Integer> forwardedSignals,
        boolean reportExits,
        Duration timeout,
        boolean reportBindings,
        OptionalInt maxRestarts,
        @Nullable JobPreload preload,
        @Nullable Timing timing) {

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

    /** Returns the job that one of this one's programs asks to spawn, or refuses. */
    JobRequest spawning(ProgramSpec parent, List<OtherJobs.Program> wanted) {
        List<PlacementRequest.Part> parts = new ArrayList<>();
        List<ProgramSpec> specs = new ArrayList<>();
        for (OtherJobs.Program program : wanted) {
            if (program.ranks() < 1 || program.command().isEmpty()) {
                throw new Refusal("a program to spawn has no name or no ranks", "Give both.");
            }
            parts.add(new PlacementRequest.Part(
                    OptionalInt.of(program.ranks()), program.hosts().orElse(null), null));
            // MPI names the caller's folder, and the new job gets its own copy of a preloaded one.
            Bytes folder = program.directory()
                    .filter(given -> preload == null || !given.toLatin1().endsWith("/" + PreloadFolder.NAME))
                    .map(given -> given.at(0) == '/'
                            ? given
                            : parent.directory().concat(Bytes.utf8("/")).concat(given))
                    .orElse(parent.directory());
            specs.add(new ProgramSpec(
                    program.command(),
                    parent.variables().copy().setAll(program.variables()),
                    folder,
                    parent.directoryRequired() || !folder.equals(parent.directory()),
                    parent.rules()));
        }
        if (specs.isEmpty()) {
            throw new Refusal("a spawn names no program", "Name one.");
        }
        PlacementRequest where = new PlacementRequest(
                parts,
                new Policy(List.of()),
                PlacementRequest.Numbering.AS_MAPPED,
                placement.oversubscribe(),
                placement.noLocal(),
                placement.binding().inherited());
        return new JobRequest(
                where,
                specs,
                environment,
                conditions,
                LaunchSpec.NO_RANK,
                Ranges.NONE,
                false,
                tagged,
                timestamped,
                filePrefix,
                layout,
                forwardedSignals,
                reportExits,
                Duration.ZERO,
                reportBindings,
                OptionalInt.empty(),
                preload == null ? null : preload.asFiles(),
                null);
    }
}
