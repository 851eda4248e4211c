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
            "Whether the ranks on the head's node run in the job step too. Unless it is set, the head starts them inside a"
                    + " step of one node, and with oob stdio or --preload-muster.");

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(ARGUMENTS, OWN_NODE);
    }

    @Override
    public boolean startsDaemonBesideHead(Node node, String host) {
        Environment environment = node.environment();
        // Slurm always names its cluster, so a list of nodes without it was set by hand.
        return node.get(OWN_NODE)
                && environment.text("SLURM_CLUSTER_NAME").isPresent()
                && SlurmComponent.all(environment).stream()
                        .anyMatch(component -> component.nodes().contains(host))
                && (isInsisted(node) || !(needsStreams(node) || hasOwnStep(environment, host)));
    }

    /** Such a run is refused as soon as it is to start a daemon, since srun has no stream for each. */
    private static boolean needsStreams(Node node) {
        return node.get(Parameter.text("oob", "", "")).equals("stdio")
                || node.get(Parameter.flag("plm_base_preload", false, ""));
    }

    private static boolean isInsisted(Node node) {
        return !node.get(Parameter.text(OWN_NODE.name(), "", "")).isEmpty();
    }

    /** A new step would leave the CPUs, GPUs and container of the head's. The shell of salloc has a step of ten digits. */
    private static boolean hasOwnStep(Environment environment, String host) {
        return environment.text("SLURM_STEP_ID").orElse("").matches("[0-9]{1,9}")
                && environment.text("SLURM_STEP_NODELIST").orElse("").equals(host);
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
