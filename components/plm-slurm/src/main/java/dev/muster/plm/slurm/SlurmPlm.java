package dev.muster.plm.slurm;

import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.plm.Plm;
import dev.muster.plm.Starter;
import dev.muster.ras.SlurmComponent;
import dev.muster.services.Services;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
                    + " step of one node, and in a job of one node whose input is a file or a pipe.");

    private static final int FILE_TYPE = 0xf000;
    private static final int CHARACTER_DEVICE = 0x2000;

    private final Path input;

    public SlurmPlm() {
        this(Path.of("/proc/self/fd/0"));
    }

    SlurmPlm(Path input) {
        this.input = input;
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(ARGUMENTS, OWN_NODE);
    }

    @Override
    public boolean startsDaemonBesideHead(Node node, String host) {
        Environment environment = node.environment();
        // Slurm always names its cluster, so a list of nodes without it was set by hand.
        // oob-stdio and --preload-muster cannot use srun.
        return node.get(OWN_NODE)
                && environment.text("SLURM_CLUSTER_NAME").isPresent()
                && !node.get(Parameter.text("oob", "", "")).equals("stdio")
                && (isInsisted(node) || !node.get(Parameter.flag("plm_base_preload", false, "")))
                && SlurmComponent.all(environment).stream()
                        .anyMatch(component -> component.nodes().contains(host))
                && (isInsisted(node) || !(hasOwnStep(environment, host) || sharesInput(environment, host)));
    }

    private static boolean isInsisted(Node node) {
        return !node.get(Parameter.text(OWN_NODE.name(), "", "")).isEmpty();
    }

    /** A new step would leave the CPUs, GPUs and container of the head's. The shell of salloc has a step of ten digits. */
    private static boolean hasOwnStep(Environment environment, String host) {
        return environment.text("SLURM_STEP_ID").orElse("").matches("[0-9]{1,9}")
                && environment.text("SLURM_STEP_NODELIST").orElse("").equals(host);
    }

    /** Input that is forwarded is read ahead, which would take the lines of a script's "while read" loop. */
    private boolean sharesInput(Environment environment, String host) {
        List<SlurmComponent> components = SlurmComponent.all(environment);
        if (components.size() > 1 || !components.getFirst().nodes().equals(List.of(host))) {
            return false;
        }
        try {
            return ((int) Files.getAttribute(input, "unix:mode") & FILE_TYPE) != CHARACTER_DEVICE;
        } catch (IOException e) {
            // There is no input.
            return false;
        }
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
