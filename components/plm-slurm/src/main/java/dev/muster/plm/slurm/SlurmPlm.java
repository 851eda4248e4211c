package dev.muster.plm.slurm;

import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.plm.Plm;
import dev.muster.plm.Starter;
import dev.muster.services.Services;
import java.util.List;
import java.util.Optional;

/** Starts the daemons as one step of the Slurm job. */
@Provides(framework = Plm.FRAMEWORK, name = "slurm", priority = 50, variable = "SLURM_JOB_NODELIST")
public final class SlurmPlm implements Plm {
    static final Parameter<String> ARGUMENTS =
            Parameter.text("plm_slurm_args", "", "More options for srun, separated by spaces");

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(ARGUMENTS);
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
