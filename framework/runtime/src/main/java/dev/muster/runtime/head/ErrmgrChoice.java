package dev.muster.runtime.head;

import dev.muster.core.Refusal;
import dev.muster.errmgr.Errmgr;
import dev.muster.mca.Settings;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.job.JobRequest;
import dev.muster.runtime.placement.NodeRange;
import java.util.List;
import java.util.Optional;

/** Chooses the errmgr that a job's options call for, unless its user has chosen one. */
final class ErrmgrChoice {
    private static final String RECOVERING = "autor";

    private ErrmgrChoice() {}

    /** Refuses {@code --min-ranks} under an errmgr that is known never to restart a whole job. */
    static void narrow(Settings settings, JobRequest request) {
        String chosen = settings.get(Frameworks.ERRMGR.selection());
        boolean mayShrink = request.placement().minRanks().isPresent();
        Optional<NodeRange> nodes = request.placement().nodes();
        boolean elastic =
                nodes.isPresent() && nodes.get().fewest() < nodes.get().most();
        if (chosen.isEmpty() && request.maxRestarts().orElse(mayShrink || elastic ? 1 : 0) > 0) {
            String implying = elastic ? "--nnodes" : "--min-ranks";
            settings.set(Errmgr.FRAMEWORK, RECOVERING, request.maxRestarts().isPresent() ? "--max-restarts" : implying);
        } else if (mayShrink && List.of("abort", "continue", "restart").contains(chosen)) {
            throw new Refusal(
                    "--min-ranks is for a restart of the whole job, which the errmgr '" + chosen + "' never makes",
                    "Drop --min-ranks, or choose --mca errmgr " + RECOVERING + ".");
        }
    }
}
