package dev.muster.dialect.ompi;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.Use;
import dev.muster.dialect.mpiexec.Bootstrap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The options that set MCA parameters, the choice of components, and every parameter of the launcher that has no closer rule. */
final class OmpiParameters {
    static final String OMPI = "OMPI_MCA_";
    static final String PRTE = "PRTE_MCA_";

    /** The first words of the launcher's parameters, but for those that place ranks. */
    private static final List<String> FRAMEWORKS = List.of(
            "orte", "plm", "oob", "routed", "rml", "odls", "iof", "errmgr", "ess", "grpcomm", "filem", "regx", "rtc",
            "schizo", "state", "snapc", "sstore");

    private static final Map<String, String> RENAMED =
            Map.of("plm rsh", "ssh", "plm tm", "pbs", "routed radix", "tree");

    /** Components that do a job which Muster has no component for. */
    private static final Set<String> LACKING = Set.of("plm alps", "plm pals", "plm isolated");

    /** Module files name their scheduler's component for every run, inside a job or not. */
    private static final Set<String> PRESET = Set.of("plm tm", "plm lsf");

    /** Components that Muster's usual ones stand in for. */
    private static final Set<String> INTERNAL = Set.of(
            "oob ud",
            "oob usock",
            "oob alps",
            "routed debruijn",
            "odls default",
            "odls pdefault",
            "odls pspawn",
            "odls alps",
            "iof hnp",
            "iof orted",
            "iof prted",
            "iof tool",
            "errmgr default_hnp",
            "errmgr default_orted",
            "errmgr default_app",
            "errmgr default_tool",
            "errmgr dvm",
            "errmgr prted",
            "grpcomm direct",
            "grpcomm brucks",
            "grpcomm rcd",
            "filem raw",
            "ess env",
            "ess hnp",
            "ess pmi",
            "ess singleton",
            "ess slurm",
            "ess tool",
            "ess tm",
            "ess lsf",
            "ess alps",
            "ess pals");

    /** Further names that PRRTE has for some parameters. */
    private static final Map<String, String> OTHER_NAMES = Map.of(
            "pls_ssh_agent",
            "plm_ssh_agent",
            "ess_hnp_forward_signals",
            "ess_base_forward_signals",
            "mapby",
            "rmaps_default_mapping_policy",
            "map_by",
            "rmaps_default_mapping_policy",
            "rankby",
            "rmaps_default_ranking_policy",
            "rank_by",
            "rmaps_default_ranking_policy",
            "bindto",
            "hwloc_default_binding_policy",
            "bind_to",
            "hwloc_default_binding_policy");

    private OmpiParameters() {}

    /** Starts the rule of parameters, whose names have spaces between them. */
    static Rule.Builder parameter(String names) {
        return Rule.variable(OmpiHosts.parameter(names.split(" ", -1)));
    }

    static String nameOf(Use variable) {
        return variable.name().substring(OMPI.length());
    }

    static boolean steersTheLauncher(String name) {
        return name.matches("(prte|ras|rmaps)(_.*)?") || FRAMEWORKS.contains(name.split("_", 2)[0]);
    }

    static List<Rule> rules() {
        return List.of(
                Rule.option("--gmca", "--omca", "--gomca")
                        .takes("NAME", "VALUE")
                        .means("--mca {NAME} {VALUE}"),
                Rule.option("--prtemca", "--gprtemca")
                        .takes("NAME", "VALUE")
                        .honoured(
                                "As the variable PRTE_MCA_NAME.",
                                (use, request) -> request.assign(
                                        PRTE + use.text(), use.values().getLast())),
                Rule.option("--pmixmca", "--gpmixmca").takes("NAME", "VALUE").means("--genv PMIX_MCA_{NAME} {VALUE}"),
                Rule.variable(OTHER_NAMES.keySet().stream()
                                .sorted()
                                .map(name -> PRTE + name)
                                .toArray(String[]::new))
                        .honoured(
                                "As the parameter's usual name.",
                                (use, request) -> request.assign(
                                        PRTE + OTHER_NAMES.get(nameOf(use)),
                                        use.values().getFirst())),
                Rule.variable(OMPI + "prte_*")
                        .honoured(
                                "As the variable PRTE_MCA_prte_*.",
                                (use, request) -> request.assign(PRTE + nameOf(use), Bytes.utf8(use.text()))),
                parameter("plm oob routed odls iof errmgr grpcomm filem ess sstore")
                        .takes("COMPONENTS")
                        .honoured(
                                "Muster's components for the same job; plm isolated keeps the job on this machine.",
                                OmpiParameters::select),
                parameter(
                                "orte_hnp_uri orte_local_daemon_uri orte_parent_uri orte_precondition_transports orte_app_num orte_num_nodes"
                                        + " orte_num_restarts orte_bound_at_launch orte_externally_bound orte_base_applied_binding orte_launch"
                                        + " orte_node_regex orte_ess_* orte_cpu_type orte_cpu_model orte_do_not_barrier ess_base_jobid ess_base_vpid"
                                        + " ess_base_nspace ess_base_num_procs")
                        .accepted("An enclosing mpirun has set it to describe its own job."),
                parameter(
                                "rml rml_base_* rml_oob_* regx regx_base_* regx_naive_* rtc rtc_hwloc_* rtc_base_verbose state state_base_verbose state_base_check_fds state_novm_select"
                                        + " schizo schizo_base_verbose schizo_ompi_* schizo_prte_* ess_base_verbose ess_singleton_isolated ess_tool_*"
                                        + " errmgr_default_* grpcomm_direct_* odls_default_* odls_base_max_threads odls_base_num_threads odls_base_cutoff"
                                        + " orte_no_vm orte_stat_history_size orte_debug_verbose orte_progress_thread_debug orte_num_worker_threads"
                                        + " orte_enable_instant_on_support orte_pmix_verbose orte_data_server_verbose orte_signal orte_stacktrace_output"
                                        + " plm_base_node_regex_threshold orte_in_parallel_debugger"
                                        + " orte_suppress_override_warning snapc snapc_base_* grpcomm_base_starting_context_id orte_show_resolved_nodenames sstore_base_global_* sstore_base_verbose")
                        .accepted("It tunes or logs a part of Open MPI's daemons that Muster does not have."),
                Rule.variable(
                                PRTE + "mca_base_*",
                                PRTE + "pmix_*",
                                PRTE + "prtereachable*",
                                PRTE + "relm_*",
                                PRTE + "mca_component_*",
                                PRTE + "mca_verbose",
                                PRTE + "prtebacktrace*",
                                PRTE + "prtedl*",
                                PRTE + "errmgr_dvm_priority",
                                PRTE + "errmgr_prted_priority",
                                PRTE + "prte_bind_progress_thread_reqd",
                                PRTE + "schizo_base_test_proxy_launch",
                                PRTE + "psec",
                                PRTE + "gds",
                                PRTE + "ptl",
                                PRTE + "hwloc_base_verbose")
                        .accepted("It tunes or logs a part of PRRTE that Muster does not have."),
                Rule.variable(OMPI + "hwloc", OMPI + "hwloc_base_verbose")
                        .accepted("Muster does not use hwloc, and the MPI library still gets it."),
                parameter("orte_allow_run_as_root orte_allow_run_as_root_confirm")
                        .accepted("Muster runs as any user."),
                parameter("orte_forward_job_control orte_abort_timeout orte_abort_print_stack orte_heartbeat_rate")
                        .accepted("Open MPI 4 and 5 do not read it."),
                parameter(
                                "orte_daemon_fail orte_daemon_fail_delay orte_daemon_spin orte_debugger_test_* orte_soft_locations")
                        .refused("It tests Open MPI's own daemons. 'muster sim' simulates hosts and their faults."),
                Rule.variable(PRTE + "mca_param_files", PRTE + "mca_base_param_files")
                        .takes("FILES")
                        .refused("Give each setting with --prtemca, or put it into ~/.prte/mca-params.conf."),
                Rule.variable(theRest())
                        .onlyInDialect()
                        .refused("Unset it. 'muster info' lists Muster's own parameters."));
    }

    private static String[] theRest() {
        List<String> names = new ArrayList<>();
        for (String framework : FRAMEWORKS) {
            names.add(OMPI + framework + "_*");
        }
        names.add(PRTE + "*");
        return names.toArray(new String[0]);
    }

    /** A name that is neither Open MPI's nor Muster's is left for Muster to refuse. */
    private static void select(Use use, Request request) {
        String framework = nameOf(use);
        if (framework.equals("plm") && use.text().equals("isolated")) {
            request.add("--mca", "plm", Bootstrap.noLauncher(request));
            return;
        }
        boolean excludes = use.text().startsWith("^");
        List<String> names = new ArrayList<>();
        boolean served = excludes;
        boolean variable = request.environment().text(use.name()).equals(Optional.of(use.text()));
        for (String item : use.text().substring(excludes ? 1 : 0).split(",", -1)) {
            String component = framework + " " + item.strip();
            boolean left = LACKING.contains(component) || (variable && !excludes && PRESET.contains(component));
            served |= !left;
            if (!left && !INTERNAL.contains(component)) {
                names.add(RENAMED.getOrDefault(component, item.strip()));
            }
        }
        if (!served && variable) {
            request.explainNoEffect("Muster starts its daemons the scheduler's way inside a job, and else with ssh.");
        } else if (!served) {
            throw new Refusal(
                    "Muster has no such component",
                    "Leave the choice to Muster. 'muster info " + framework + "' lists its components.");
        }
        if (!names.isEmpty()) {
            request.add("--mca", framework, (excludes ? "^" : "") + String.join(",", names));
        }
    }
}
