package dev.muster.dialect.hydra;

import dev.muster.core.Provides;
import dev.muster.dialect.Dialect;
import dev.muster.dialect.Rule;
import dev.muster.dialect.Watches;
import java.util.ArrayList;
import java.util.List;

/** The command line of MPICH's Hydra. */
@Provides(framework = Dialect.FRAMEWORK, name = "hydra", priority = 30)
@Watches(prefixes = {"HYDRA_HOST_FILE"})
public final class HydraDialect implements Dialect {
    @Override
    public String launcher() {
        return "MPICH's Hydra";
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
}
