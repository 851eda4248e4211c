package dev.muster.plm.slurm;

import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.plm.Plm;
import dev.muster.plm.Starter;
import dev.muster.ras.SlurmComponent;
import dev.muster.services.Services;
import java.util.List;
import java.util.Optional;

/** Starts the daemons as one step of the Slurm job, or one in each of its components. */
@Provides(framework = Plm.FRAMEWORK, name = "slurm", priority = 50, variable = SlurmComponent.VARIABLES)
public final class SlurmPlm implements Plm {
    static final Parameter<String> ARGUMENTS =
            Parameter.text("plm_slurm_args", "", "More options for srun, separated by spaces");
    private static final Parameter<Boolean> OWN_NODE = Parameter.flag(
            "plm_slurm_own_node",
            true,
            "Whether the ranks on the head's node run in the job step too. If not, the head starts them.");

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(ARGUMENTS, OWN_NODE);
    }

    @Override
    public boolean startsDaemonBesideHead(Node node, String host) {
        Environment environment = node.environment();
        // Slurm always names its cluster, so a list of nodes without it was set by hand. oob-stdio cannot use srun.
        return node.get(OWN_NODE)
                && environment.text("SLURM_CLUSTER_NAME").isPresent()
                && !node.get(Parameter.text("oob", "", "")).equals("stdio")
                && SlurmComponent.all(environment).stream()
                        .anyMatch(component -> component.nodes().contains(host));
    }

    @Override
    public Optional<String> declines(Node node) {
        Environment environment = node.environment();
        if (environment.text("SLURM_JOB_ID").isEmpty()) {
            return Optional.of("SLURM_JOB_ID is not set");
        }
        boolean found = Services.of(node).processes().exists(Srun.PROGRAM);
        return found ? Optional.empty() : Optional.of("there is no program 'srun'");
    }

    @Override
    public Starter open(Node node, List<String> command, Starter.Listener listener) {
        return new SlurmStarter(node, command, listener);
    }
}
