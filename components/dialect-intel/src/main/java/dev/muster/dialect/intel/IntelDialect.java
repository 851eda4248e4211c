package dev.muster.dialect.intel;

import dev.muster.core.Provides;
import dev.muster.dialect.Dialect;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.Watches;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The command line of Intel MPI. */
@Provides(framework = Dialect.FRAMEWORK, name = "intel", priority = 20)
@Watches(
        prefixes = {
            "I_MPI_PERHOST",
            "I_MPI_PIN",
            "I_MPI_BIND_NUMA",
            "I_MPI_BIND_ORDER",
            "I_MPI_HYDRA_",
            "I_MPI_JOB_",
            "I_MPI_FAULT_",
            "I_MPI_GTOOL",
            "I_MPI_PORT_RANGE",
            "I_MPI_MPIEXEC_TIMEOUT",
            "MPIEXEC_TIMEOUT",
            "MPIEXEC_PORT",
            "HYDRA_LAUNCHER",
        },
        except = {
            "I_MPI_HYDRA_BOOTSTRAP=slurm",
            "I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS=--external-launcher",
            "HYDRA_LAUNCHER_EXTRA_ARGS=--external-launcher"
        })
public final class IntelDialect implements Dialect {
    @Override
    public String launcher() {
        return "Intel MPI";
    }

    @Override
    public Map<String, List<String>> commands() {
        return Map.of("mpirun", List.of(), "mpiexec", List.of(), "mpiexec.hydra", List.of());
    }

    @Override
    public List<Rule> rules() {
        List<Rule> rules = new ArrayList<>();
        rules.addAll(IntelHosts.rules());
        rules.addAll(IntelBinding.rules());
        rules.addAll(IntelRanks.rules());
        rules.addAll(IntelLaunch.rules());
        return rules;
    }

    @Override
    public void complete(Request request) {
        IntelHosts.complete(request);
        IntelBinding.complete(request);
        IntelRanks.complete(request);
    }

    @Override
    public void readFiles(Request request) {
        IntelLaunch.readFiles(request);
    }

    @Override
    public String version(String musterVersion) {
        return IntelLaunch.version(musterVersion);
    }
}
