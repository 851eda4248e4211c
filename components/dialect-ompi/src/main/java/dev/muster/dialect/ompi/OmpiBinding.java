package dev.muster.dialect.ompi;

import static dev.muster.dialect.ompi.OmpiHosts.parameter;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The options and parameters that say which CPUs each rank gets. */
final class OmpiBinding {
    private static final List<String> TARGETS =
            List.of("none", "hwthread", "core", "l1cache", "l2cache", "l3cache", "numa", "package", "socket");

    private static final String LIBRARY_POLICY = "OMPI_MCA_hwloc_base_binding_policy";

    private OmpiBinding() {}

    static List<Rule> rules() {
        List<Rule> rules = new ArrayList<>(options());
        rules.addAll(variables());
        return rules;
    }

    private static List<Rule> options() {
        return List.of(
                Rule.option("--bind-to").takes("POLICY").honoured("--bind-to POLICY", OmpiBinding::takePolicy),
                Rule.option("--bind-to-none").means("--bind-to none"),
                Rule.option("--bind-to-core").means("--bind-to core"),
                Rule.option("--bind-to-socket").means("--bind-to socket"),
                Rule.option("--cpus-per-proc", "--cpus-per-rank").takes("N").means("--map-by :PE={N}"),
                Rule.option("--cpu-set", "--cpu-list").takes("LIST").means("--cpu-set {LIST}"),
                Rule.option("--slot-list").takes("LIST").refused("Give cores with --cpu-set, or a --rankfile."),
                Rule.option("--use-hwthread-cpus").means("--map-by :HWTCPUS"),
                Rule.option("--report-bindings").means("--report-bindings"));
    }

    private static List<Rule> variables() {
        return List.of(
                Rule.variable(parameter("hwloc_base_binding_policy", "hwloc_default_binding_policy"))
                        .takes("POLICY")
                        .honoured("--bind-to POLICY", OmpiBinding::takePolicy),
                Rule.variable(
                                "OMPI_MCA_hwloc_base_bind_to_core",
                                "PRTE_MCA_hwloc_base_bind_to_core",
                                "PRTE_MCA_bind_to_core")
                        .asSwitch()
                        .means("--bind-to core"),
                Rule.variable(
                                "OMPI_MCA_hwloc_base_bind_to_socket",
                                "PRTE_MCA_hwloc_base_bind_to_socket",
                                "PRTE_MCA_bind_to_socket")
                        .asSwitch()
                        .means("--bind-to socket"),
                Rule.variable(parameter("hwloc_base_report_bindings", "orte_report_bindings"))
                        .asSwitch()
                        .means("--report-bindings"),
                Rule.variable(parameter(
                                "hwloc_base_cpu_list",
                                "hwloc_base_cpu_set",
                                "hwloc_base_slot_list",
                                "hwloc_default_cpu_list"))
                        .takes("LIST")
                        .means("--cpu-set {LIST}"),
                Rule.variable(
                                "OMPI_MCA_hwloc_base_use_hwthreads_as_cpus",
                                "PRTE_MCA_hwloc_base_use_hwthreads_as_cpus",
                                "PRTE_MCA_use_hwthreads_as_cpus")
                        .asSwitch()
                        .means("--map-by :HWTCPUS"),
                Rule.variable(parameter("rmaps_base_cpus_per_proc", "rmaps_base_cpus_per_rank"))
                        .takes("N")
                        .honoured("--map-by :PE=N", OmpiBinding::takeCpusPerRank),
                Rule.variable(parameter("hwloc_base_mem_alloc_policy", "hwloc_default_mem_alloc_policy"))
                        .takes("POLICY")
                        .honoured("--bind-memory strict for local_only.", OmpiBinding::takeMemoryPolicy),
                Rule.variable(parameter("hwloc_base_mem_bind_failure_action", "hwloc_default_mem_bind_failure_action"))
                        .accepted("A memory binding that cannot be made is always refused."),
                Rule.variable(parameter("hwloc_base_topo_file", "hwloc_use_topo_file"))
                        .takes("FILE")
                        .refused("Each daemon reads its own node's layout. Leave CPUs out with --cpu-set."));
    }

    /** Open MPI 5 takes the start of a word for the word. */
    private static void takePolicy(Use use, Request request) {
        List<String> words = new ArrayList<>();
        for (String word : use.text().strip().split(":", -1)) {
            words.add(words.isEmpty() ? target(word) : word);
        }
        if (words.subList(1, words.size()).removeIf("report"::equalsIgnoreCase)) {
            request.add("--report-bindings");
        }
        // Open MPI 4's library would bind an unbound rank by the variable, though an option has overridden it.
        if (use.name().equals(LIBRARY_POLICY) && isOverridden(use, request)) {
            request.add("-x", "OMPI_MCA_orte_bound_at_launch=1");
        }
        request.add("--bind-to", String.join(":", words));
    }

    private static boolean isOverridden(Use use, Request request) {
        Bytes inherited = request.environment().bytes(LIBRARY_POLICY);
        return inherited != null
                && (request.has("--bind-to") || !inherited.equals(use.values().getFirst()));
    }

    private static String target(String start) {
        List<String> found = new ArrayList<>();
        for (String target : TARGETS) {
            if (target.startsWith(start.toLowerCase(Locale.ROOT))) {
                found.add(target);
            }
        }
        return found.size() == 1 ? found.getFirst() : start;
    }

    private static void takeCpusPerRank(Use use, Request request) {
        if (!use.text().equals("0")) {
            request.add("--map-by", ":PE=" + use.text());
        }
    }

    private static void takeMemoryPolicy(Use use, Request request) {
        request.add(
                "--bind-memory",
                switch (use.text().toLowerCase(Locale.ROOT)) {
                    case "none", "0" -> "none";
                    case "local_only", "1" -> "strict";
                    default ->
                        throw new Refusal("'" + use.text() + "' is no policy for memory", "Give none or local_only.");
                });
    }
}
