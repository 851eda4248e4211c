package dev.muster.cli.options;

import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.plm.HostVariables;
import dev.muster.ras.Scheduler;
import dev.muster.runtime.gpus.GpuReport;
import dev.muster.runtime.placement.PlacementRequest;
import dev.muster.runtime.protocol.ProgramSpec;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gives {@code --gpus-per-rank} the lists of GPUs that the ranks would otherwise inherit, since it picks among those. */
final class GpuVariables {
    private GpuVariables() {}

    static PlacementRequest addTo(PlacementRequest request, List<ProgramSpec> programs, Environment callers) {
        Set<Map<String, String>> ofPrograms = new HashSet<>();
        boolean given = false;
        for (ProgramSpec program : programs) {
            for (String name : HostVariables.GPU_LISTS) {
                if (program.rules().patterns().bytes(name) != null) {
                    throw PlacementOption.contradiction("--rank-env " + name, "--gpus-per-rank");
                }
                given |= program.variables().bytes(name) != null;
            }
            ofPrograms.add(GpuReport.variablesOf(callers.copy().setAll(program.variables())));
        }
        if (ofPrograms.size() > 1) {
            throw new Refusal(
                    "with --gpus-per-rank, the programs cannot have different lists of GPUs",
                    "Give one list for the whole job, whose GPUs go to the ranks in order.");
        }
        // A list that an option gives is meant for every host, even where a scheduler has its own.
        boolean scheduled = !given && Scheduler.of(callers).isPresent();
        return request.with(request.binding()
                .withGpus(request.binding()
                        .gpus()
                        .map(gpus -> gpus.within(ofPrograms.iterator().next(), scheduled))));
    }
}
