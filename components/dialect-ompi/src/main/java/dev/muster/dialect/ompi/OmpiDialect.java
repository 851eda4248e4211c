package dev.muster.dialect.ompi;

import dev.muster.core.Environment;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.dialect.Dialect;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.Watches;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The command line of Open MPI 4 and 5. */
@Provides(framework = Dialect.FRAMEWORK, name = "ompi", priority = 40)
@Watches(
        prefixes = {
            "OMPI_MCA_mca_base_env_list",
            "OMPI_MCA_hwloc_",
            "OMPI_MCA_orte_report_bindings",
            "PRTE_MCA_hwloc_",
            "PRTE_MCA_bind_to_",
            "PRTE_MCA_use_hwthreads_as_cpus",
            "PRTE_MCA_prte_report_bindings",
            "OMPI_MCA_ras",
            "OMPI_MCA_rmaps",
            "OMPI_MCA_orte_",
            "OMPI_MCA_prte_",
            "OMPI_MCA_plm",
            "OMPI_MCA_pls_rsh",
            "OMPI_MCA_oob",
            "OMPI_MCA_routed",
            "OMPI_MCA_rml",
            "OMPI_MCA_odls",
            "OMPI_MCA_iof",
            "OMPI_MCA_errmgr",
            "OMPI_MCA_ess",
            "OMPI_MCA_grpcomm",
            "OMPI_MCA_filem",
            "OMPI_MCA_regx",
            "OMPI_MCA_rtc",
            "OMPI_MCA_schizo_",
            "OMPI_MCA_state",
            "OMPI_MCA_snapc",
            "OMPI_MCA_sstore",
            "PRTE_MCA_",
        },
        except = {
            "OMPI_MCA_plm_slurm_args=--external-launcher",
            "PRTE_MCA_plm_slurm_args=--external-launcher",
            "OMPI_MCA_orte_precondition_transports=*"
        })
public final class OmpiDialect implements Dialect {
    private static final Parameter<Integer> VERSION = Parameter.integer(
            "dialect_ompi_version", 4, 4, 5, "Whose defaults and forms of output hold where Open MPI 4 and 5 differ");

    private static final String SET_BY_OPTIONS = "OMPI_MCA_((hwloc|iof|rmaps(?!_base_oversubscribe))_.*"
            + "|orte_(rankfile|report_bindings|display_.*|.*_output|xml_file|xterm|enable_recovery|max_restarts))";

    static boolean isVersion5(Request request) {
        return VERSION.parse(request.parameter(VERSION.name()).orElse(VERSION.defaultText()), "the settings") == 5;
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(VERSION);
    }

    @Override
    public String launcher() {
        return "Open MPI 4 and 5";
    }

    @Override
    public Map<String, List<String>> commands() {
        Map<String, List<String>> commands = new HashMap<>();
        for (String name : List.of("mpirun", "mpiexec", "mpirun.openmpi", "mpiexec.openmpi", "orterun", "oshrun")) {
            commands.put(name, List.of());
        }
        commands.put("prterun", List.of("--mca", VERSION.name(), "5"));
        return commands;
    }

    @Override
    public List<Rule> rules() {
        List<Rule> rules = new ArrayList<>();
        rules.addAll(OmpiHosts.rules());
        rules.addAll(OmpiBinding.rules());
        rules.addAll(OmpiRanks.rules());
        rules.addAll(OmpiOutput.rules());
        rules.addAll(OmpiLaunch.rules());
        return rules;
    }

    @Override
    public void complete(Request request) {
        OmpiRepeats.complete(request);
        OmpiHosts.complete(request);
        OmpiDefaultBinding.complete(request);
        OmpiRanks.complete(request);
        OmpiOutput.complete(request);
        OmpiLaunch.complete(request);
        OmpiRecovery.complete(request);
    }

    /** Open MPI 4 turns its options into variables, which its ranks inherit. */
    @Override
    public boolean isOfEnclosingJob(String variable, Environment environment) {
        return environment.bytes("OMPI_MCA_orte_hnp_uri") != null && variable.matches(SET_BY_OPTIONS);
    }

    @Override
    public void readFiles(Request request) {
        OmpiFiles.read(request);
    }

    @Override
    public String version(String musterVersion) {
        return OmpiLaunch.version(musterVersion);
    }
}
