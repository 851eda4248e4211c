package dev.muster.dialect.ompi;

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
            "OMPI_MCA_orte_default_hostfile",
            "PRTE_MCA_prte_default_hostfile",
            "OMPI_MCA_mca_base_env_list",
            "OMPI_MCA_orte_tag_output",
            "OMPI_MCA_orte_timestamp_output",
            "OMPI_MCA_orte_xml_",
            "OMPI_MCA_orte_xterm",
            "OMPI_MCA_iof_base_",
            "OMPI_MCA_ess_base_forward_signals",
            "OMPI_MCA_ess_hnp_forward_signals",
            "OMPI_MCA_odls_base_sig",
            "OMPI_MCA_filem_raw_",
            "PRTE_MCA_ess_base_forward_signals",
            "PRTE_MCA_odls_base_sig",
            "PRTE_MCA_prte_xterm",
            "OMPI_MCA_ras",
            "OMPI_MCA_rmaps",
            "OMPI_MCA_orte_allocation_required",
            "OMPI_MCA_orte_default_dash_host",
            "OMPI_MCA_orte_display_",
            "OMPI_MCA_orte_rankfile",
            "OMPI_MCA_orte_set_default_slots",
            "PRTE_MCA_ras",
            "PRTE_MCA_rmaps",
            "PRTE_MCA_prte_allocation_required",
            "PRTE_MCA_prte_default_dash_host",
            "PRTE_MCA_prte_display_",
            "PRTE_MCA_prte_rankfile",
            "PRTE_MCA_prte_set_default_slots",
        })
public final class OmpiDialect implements Dialect {
    private static final Parameter<Integer> VERSION = Parameter.integer(
            "dialect_ompi_version", 4, 4, 5, "Whose defaults and forms of output hold where Open MPI 4 and 5 differ");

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
        OmpiHosts.complete(request);
        OmpiRanks.complete(request);
        OmpiOutput.complete(request);
    }
}
