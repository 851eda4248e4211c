package dev.muster.ess.env;

import dev.muster.core.Namespace;
import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.ess.Ess;
import dev.muster.ess.LauncherVariables;
import dev.muster.ess.Membership;
import dev.muster.ess.StaticJobs;
import java.util.Optional;

/** A rank that anything else started, such as a shell loop or a Kubernetes indexed Job. */
@Provides(framework = Ess.FRAMEWORK, name = "env", priority = 40)
public final class EnvEss implements Ess {
    private static final String RANK = "MUSTER_ESS_RANK";
    private static final String INDEX = "JOB_COMPLETION_INDEX";

    @Override
    public Optional<String> declines(Node node) {
        LauncherVariables variables = new LauncherVariables(node.environment());
        boolean described = StaticJobs.isDescribed(variables);
        boolean launched = variables.has("MUSTER_RANK") || variables.has("ALPS_APP_PE") || variables.inSlurmStep();
        // Half a description must be refused, or each rank would run as a job of its own.
        return variables.has(RANK) || (described && !launched) ? Optional.empty() : Optional.of(RANK + " is not set");
    }

    @Override
    public Membership open(Node node) {
        LauncherVariables variables = new LauncherVariables(node.environment());
        Namespace job = StaticJobs.described(variables);
        String source = !variables.has(RANK) && variables.has(INDEX) ? INDEX : RANK;
        int rank = variables.number(source, 0, job.size() - 1, "this process's rank, below " + StaticJobs.SIZE);
        return StaticJobs.join(node, job, rank, StaticJobs.PORTS);
    }
}
