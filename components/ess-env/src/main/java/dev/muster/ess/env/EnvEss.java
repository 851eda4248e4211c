package dev.muster.ess.env;

import dev.muster.core.Namespace;
import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.ess.Ess;
import dev.muster.ess.Membership;
import dev.muster.ess.shared.Description;
import dev.muster.ess.shared.StaticMembership;
import dev.muster.ess.shared.Variables;
import java.util.Optional;

/** A rank that anything else started, such as a shell loop or a Kubernetes indexed Job. */
@Provides(framework = Ess.FRAMEWORK, name = "env", priority = 40)
public final class EnvEss implements Ess {
    private static final String RANK = "MUSTER_ESS_RANK";
    private static final String INDEX = "JOB_COMPLETION_INDEX";

    @Override
    public Optional<String> declines(Node node) {
        Variables variables = new Variables(node.environment());
        boolean described =
                variables.has(Description.JOB) || variables.has(Description.SIZE) || variables.has(Description.NODES);
        boolean launched = variables.has("MUSTER_RANK") || variables.has("ALPS_APP_PE") || variables.inSlurmStep();
        // Half a description must be refused, or each rank would run as a job of its own.
        return variables.has(RANK) || (described && !launched) ? Optional.empty() : Optional.of(RANK + " is not set");
    }

    @Override
    public Membership open(Node node) {
        Variables variables = new Variables(node.environment());
        Namespace job = Description.read(variables);
        String source = !variables.has(RANK) && variables.has(INDEX) ? INDEX : RANK;
        int rank = variables.number(source, 0, job.size() - 1, "this process's rank, below " + Description.SIZE);
        return new StaticMembership(node, job, rank, StaticMembership.PORTS);
    }
}
