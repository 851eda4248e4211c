package dev.muster.dialect.pals;

import dev.muster.core.Environment;
import dev.muster.core.Provides;
import dev.muster.dialect.Dialect;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.Watches;
import java.util.ArrayList;
import java.util.List;

/** The command line of HPE's PALS. */
@Provides(framework = Dialect.FRAMEWORK, name = "pals", priority = 10)
@Watches(
        prefixes = {
            "PALS_HOSTFILE",
            "PALS_CPU_BIND",
            "PALS_DEPTH",
            "PALS_MEM_BIND",
            "PALS_GPU_BIND",
            "PALS_ENV",
            "PALS_WDIR",
            "PALS_PATH",
            "PALS_UMASK",
            "PALS_RLIMITS",
            "PALS_TRANSFER",
            "PALS_LABEL",
            "PALS_HOSTLIST",
            "PALS_NRANKS",
            "PALS_PPN",
            "PALS_SOFT",
            "PALS_FANOUT",
            "PALS_ABORT_ON_FAILURE",
            "PALS_PROCINFO_FILE",
        })
public final class PalsDialect implements Dialect {
    @Override
    public String launcher() {
        return "HPE's PALS";
    }

    @Override
    public List<Rule> rules() {
        List<Rule> rules = new ArrayList<>();
        rules.addAll(PalsHosts.rules());
        rules.addAll(PalsBinding.rules());
        rules.addAll(PalsRanks.rules());
        rules.addAll(PalsLaunch.rules());
        return rules;
    }

    @Override
    public void complete(Request request) {
        PalsHosts.complete(request);
        PalsBinding.complete(request);
        PalsRanks.complete(request);
    }

    /** PALS tells each rank its depth. */
    @Override
    public boolean isOfEnclosingJob(String variable, Environment environment) {
        return variable.equals("PALS_DEPTH") && environment.bytes("PALS_APINFO") != null;
    }

    @Override
    public String version(String musterVersion) {
        return PalsLaunch.version(musterVersion);
    }
}
