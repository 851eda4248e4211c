package dev.muster.ess.alps;

import dev.muster.core.Namespace;
import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.ess.Ess;
import dev.muster.ess.LauncherVariables;
import dev.muster.ess.Membership;
import dev.muster.ess.StaticJobs;
import java.util.Optional;

/** A rank under Cray's aprun, which tells a process only its number within the application. */
@Provides(framework = Ess.FRAMEWORK, name = "alps", priority = 30, variable = AlpsEss.ELEMENT)
public final class AlpsEss implements Ess {
    static final String ELEMENT = "ALPS_APP_PE";
    private static final String FIRST = "MUSTER_ESS_FIRST_RANK";

    @Override
    public Optional<String> declines(Node node) {
        return new LauncherVariables(node.environment()).has(ELEMENT)
                ? Optional.empty()
                : Optional.of(ELEMENT + " is not set");
    }

    @Override
    public Membership open(Node node) {
        LauncherVariables variables = new LauncherVariables(node.environment());
        Namespace job = StaticJobs.described(variables);
        int last = job.size() - 1;
        int first =
                variables.has(FIRST) ? variables.number(FIRST, 0, last, "the rank of this aprun's first process") : 0;
        int element = variables.number(
                ELEMENT, 0, last - first, "a number that, added to " + FIRST + ", is below " + StaticJobs.SIZE);
        return StaticJobs.join(node, job, first + element, StaticJobs.PORTS);
    }
}
