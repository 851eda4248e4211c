package dev.muster.dialect.hydra;

import dev.muster.core.Provides;
import dev.muster.dialect.Dialect;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.Watches;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The command line of MPICH's Hydra. */
@Provides(framework = Dialect.FRAMEWORK, name = "hydra", priority = 30)
@Watches(
        prefixes = {
            "HYDRA_HOST_FILE",
            "HYDRA_BINDING",
            "HYDRA_MAPPING",
            "HYDRA_MEMBIND",
            "HYDRA_TOPO_DEBUG",
            "HYDRA_ENV",
            "HYDRA_RMK",
            "HYDRA_LAUNCH",
            "HYDRA_BOOTSTRAP",
            "HYDRA_CONFIG_FILE",
            "HYDRA_IFACE",
            "HYDRA_DEBUG",
            "HYDRA_USE_",
            "MPIEXEC_TIMEOUT",
            "MPIEXEC_PORT",
            "MPICH_PORT",
            "MPICH_CH3_PORT",
            "MPIR_CVAR_PORT",
            "MPIR_CVAR_CH3_PORT",
            "MPIR_PARAM_PORT",
            "MPIR_PARAM_CH3_PORT",
        },
        except = {"HYDRA_BOOTSTRAP=slurm", "HYDRA_LAUNCHER_EXTRA_ARGS=--external-launcher"})
public final class HydraDialect implements Dialect {
    @Override
    public String launcher() {
        return "MPICH's Hydra";
    }

    @Override
    public Map<String, List<String>> commands() {
        Map<String, List<String>> commands = new HashMap<>();
        for (String name : List.of("mpirun", "mpiexec", "mpiexec.hydra", "mpirun.mpich", "mpiexec.mpich")) {
            commands.put(name, List.of());
        }
        return commands;
    }

    @Override
    public List<Rule> rules() {
        List<Rule> rules = new ArrayList<>();
        rules.addAll(HydraHosts.rules());
        rules.addAll(HydraBinding.rules());
        rules.addAll(HydraRanks.rules());
        rules.addAll(HydraLaunch.rules());
        return rules;
    }

    @Override
    public void complete(Request request) {
        HydraHosts.complete(request);
        HydraBinding.complete(request);
        HydraRanks.complete(request);
        HydraLaunch.complete(request);
    }

    @Override
    public void readFiles(Request request) {
        HydraLaunch.readFiles(request);
    }

    @Override
    public String version(String musterVersion) {
        return HydraLaunch.version(musterVersion);
    }
}
