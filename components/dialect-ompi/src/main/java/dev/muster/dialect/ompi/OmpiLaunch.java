package dev.muster.dialect.ompi;

import static dev.muster.dialect.ompi.OmpiParameters.parameter;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.Use;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** How the daemons start, and all that steers the launcher itself. */
final class OmpiLaunch {
    private static final String MCA = "--mca";
    private static final String PREFIX = "--prefix";
    private static final String OWN_DAEMON =
            "Muster starts its own daemon. A wrapper around the login goes into plm_ssh_agent.";
    private static final String ONE_DVM =
            "Run the jobs in one DVM, where they find each other's names: muster dvm start.";
    private static final String PROCESS_SETS = "pmi_pmix_psets";
    private static final String NO_LOOKUP = "--mca ras_base_lookup_timeout 0";
    private static final String FEWER_HOSTS = "Name only the hosts that the job may use, with --host or --hostfile.";
    private static final String OWN_TOPOLOGY = "Each daemon looks at its own host's CPUs.";
    private static final String OWN_FILES = "Muster keeps its files under TMPDIR.";

    private OmpiLaunch() {}

    static List<Rule> rules() {
        List<Rule> rules = new ArrayList<>(options());
        rules.addAll(daemons());
        rules.addAll(network());
        rules.addAll(OmpiRecovery.rules());
        rules.addAll(OmpiDebugging.rules());
        rules.addAll(OmpiFiles.rules());
        rules.addAll(OmpiParameters.rules());
        return rules;
    }

    private static List<Rule> options() {
        return List.of(
                Rule.option("--help", "-h").mayTake("TOPIC", "[a-z].*").means("--help"),
                Rule.option("--version", "-V").means("--version"),
                Rule.option("--allow-run-as-root").accepted("Muster runs as any user."),
                Rule.option(PREFIX, "--app-prefix")
                        .takes("FOLDER")
                        .honoured("-x PATH and -x LD_LIBRARY_PATH, with its bin and lib first", OmpiLaunch::prefix),
                Rule.option("--noprefix", "--no-app-prefix")
                        .accepted("Muster adds to the ranks' paths only for --prefix."),
                Rule.option("--pmix-prefix").takes("FOLDER").means("--mca pmi_pmix_library {FOLDER}/lib/libpmix.so.2"),
                Rule.option("--launch-agent").takes("PROGRAM").honoured(OWN_DAEMON, OmpiLaunch::launchAgent),
                Rule.option("--exec-agent")
                        .takes("WORDS")
                        .honoured(
                                "The words go before each program.",
                                (use, request) -> request.assign(
                                        "PRTE_MCA_odls_base_exec_agent",
                                        use.values().getFirst())),
                Rule.option("--dvm").takes("NAME").means("--dvm {NAME}"),
                Rule.option("--hnp", "--ompi-server", "--report-uri")
                        .takes("URI")
                        .refused(ONE_DVM),
                Rule.option("--keepalive", "--singleton").takes("ID").refused(ONE_DVM),
                Rule.option("--system-server", "--set-sid").refused(ONE_DVM),
                Rule.option("--no-ready-msg").accepted("A run prints no such message."),
                Rule.option("--report-pid")
                        .takes("FILE")
                        .refused("Start Muster in the background, and take the shell's $!."),
                Rule.option("--tmpdir").takes("FOLDER").accepted(OWN_FILES),
                Rule.option("--novm").accepted("Muster starts no daemon that the map does not need."),
                Rule.option("--use-regexp", "--fwd-mpirun-port", "--enable-instant-on-support")
                        .accepted("It speeds up the start of Open MPI's own daemons."),
                Rule.option("--personality")
                        .takes("NAME")
                        .honoured("ompi is this dialect, and any other is refused.", OmpiLaunch::personality),
                Rule.option("--initial-errhandler")
                        .takes("NAME")
                        .honoured(
                                "--mca mpi_initial_errhandler NAME",
                                (use, request) -> request.add(
                                        MCA,
                                        "mpi_initial_errhandler",
                                        use.text().matches("abort|return")
                                                ? "mpi_errors_" + use.text()
                                                : use.text().equals("fatal") ? "mpi_errors_are_fatal" : use.text())),
                Rule.option("--memory-alloc-kinds")
                        .takes("KINDS")
                        .refused("Give MPI_Session_init the info key mpi_memory_alloc_kinds."),
                Rule.option("--gpu-support")
                        .takes("BOOLEAN")
                        .refused("Set it in the library: --mca accelerator null turns GPUs off."),
                Rule.option("--app-pmix-prefix")
                        .takes("FOLDER")
                        .refused("Give the ranks that library with -x LD_LIBRARY_PATH."),
                Rule.option("--do-not-resolve").means(NO_LOOKUP),
                Rule.option("--max-vm-size").takes("N").refused(FEWER_HOSTS),
                Rule.option("--arch").takes("NAME").refused("Name the hosts of that kind with --host."),
                Rule.option("--file").takes("FILE").refused("Name a file of programs with --app."),
                Rule.option("--soft").takes("COUNTS").refused("Give the exact count with -n."),
                Rule.option("--cartofile", "-cf").takes("FILE").accepted("Open MPI does not read it either."),
                Rule.option("--parsable", "--parseable").refused("Use 'muster map --json' or 'muster info --json'."),
                Rule.option("--hetero-nodes", "--uniform-nodes").accepted(OWN_TOPOLOGY),
                Rule.option("--pset")
                        .takes("NAME")
                        .honoured("--mca pmi_pmix_psets, with NAME in this program's place", OmpiLaunch::processSet));
    }

    private static void processSet(Use use, Request request) {
        if (use.text().contains(",")) {
            throw new Refusal(
                    "the name of a process set cannot hold a comma: '" + use.text() + "'", "Choose another name.");
        }
        List<String> names = new ArrayList<>(Collections.nCopies(use.program() + 1, ""));
        for (Use earlier : request.uses("--pset")) {
            if (earlier.program() <= use.program()) {
                names.set(earlier.program(), earlier.text());
            }
        }
        names.set(use.program(), use.text());
        // Of the values that this gives the parameter, the last counts.
        request.add(MCA, PROCESS_SETS, String.join(",", names));
    }

    private static List<Rule> daemons() {
        return List.of(
                parameter("plm_rsh_agent plm_ssh_agent orte_rsh_agent pls_rsh_agent orte_ssh_agent")
                        .takes("PROGRAM")
                        .honoured(
                                "--mca plm_ssh_agent PROGRAM",
                                (use, request) -> request.add(
                                        MCA, "plm_ssh_agent", use.text().replaceAll(" *: *", " : "))),
                parameter("plm_rsh_args plm_ssh_args").takes("WORDS").means("--mca plm_ssh_args {WORDS}"),
                parameter("plm_rsh_no_tree_spawn plm_ssh_no_tree_spawn")
                        .asSwitch()
                        .means("--mca plm_ssh_no_tree_spawn 1"),
                parameter("plm_rsh_num_concurrent plm_ssh_num_concurrent")
                        .takes("N")
                        .means("--mca plm_ssh_concurrency {N}"),
                parameter("plm_rsh_force_rsh plm_ssh_force_ssh").asSwitch().means("--mca plm ssh"),
                parameter("plm_rsh_delay plm_ssh_delay")
                        .refused("Limit the logins that are under way with --mca plm_ssh_concurrency."),
                parameter("plm_rsh_pass_libpath plm_ssh_pass_libpath")
                        .refused("Give the ranks their path with -x LD_LIBRARY_PATH."),
                parameter("plm_slurm_args").takes("WORDS").honoured("--mca plm_slurm_args WORDS", (use, request) -> {
                    // Slurm sets this word in every job, and Muster's srun does not need it.
                    String words = use.text().replace("--external-launcher", "").strip();
                    if (!words.isEmpty()) {
                        request.add(MCA, "plm_slurm_args", words);
                    }
                }),
                parameter("plm_rsh_disable_qrsh plm_ssh_disable_qrsh")
                        .asSwitch()
                        .honoured("--mca plm ssh, inside a Grid Engine job", (_, request) -> {
                            if (request.environment().text("PE_HOSTFILE").isPresent()) {
                                request.add(MCA, "plm", "ssh");
                            }
                        }),
                parameter(
                                "plm_rsh_disable_* plm_ssh_disable_* plm_rsh_daemonize_* plm_ssh_daemonize_* plm_rsh_priority plm_ssh_priority"
                                        + " plm_slurm_warning plm_slurm_disable_warning plm_slurm_ignore_args plm_tm_* plm_lsf_* plm_alps_* plm_pals_*")
                        .accepted("Muster starts its daemons the scheduler's way inside a job, and else with ssh."),
                parameter(
                                "plm_rsh_assume_same_shell plm_ssh_assume_same_shell orte_assume_same_shell plm_rsh_chdir plm_ssh_chdir"
                                        + " plm_rsh_pass_environ_mca_params plm_ssh_pass_environ_mca_params")
                        .accepted("Settings and folders reach the daemons in Muster's protocol, not through a shell."),
                parameter("orte_launch_agent").takes("PROGRAM").honoured(OWN_DAEMON, OmpiLaunch::launchAgent),
                parameter("orte_fork_agent odls_base_exec_agent")
                        .takes("WORDS")
                        .honoured("The words go before each program.", OmpiLaunch::execAgent),
                parameter("orte_startup_timeout").takes("SECONDS").means("--mca plm_base_timeout {SECONDS}"),
                parameter("routed_radix rml_base_radix").takes("N").means("--mca routed_tree_radix {N}"),
                parameter("schizo_base_personalities schizo_proxy")
                        .takes("NAME")
                        .honoured("ompi is this dialect, and any other is refused.", OmpiLaunch::personality),
                parameter(
                                "orte_tmpdir_base orte_local_tmpdir_base orte_remote_tmpdir_base orte_top_session_dir orte_jobfam_session_dir"
                                        + " orte_no_session_dirs orte_create_session_dirs orte_silence_shared_fs")
                        .accepted(OWN_FILES),
                parameter("orte_retain_aliases orte_hostname_cutoff orte_hostname_alias_index orte_strip_prefix")
                        .accepted(
                                "Muster keeps each host's name as it is given, and finds out which names mean one machine."),
                parameter("orte_do_not_resolve").asSwitch().means(NO_LOOKUP),
                parameter("orte_max_vm_size").refused(FEWER_HOSTS),
                parameter("orte_do_not_launch").asSwitch().refused("Use 'muster map', which starts no rank."),
                parameter("orte_hetero_nodes orte_uniform_nodes").accepted(OWN_TOPOLOGY),
                parameter("orte_server ess_singleton_server").refused(ONE_DVM),
                parameter("orte_daemon_cores orte_progress_thread_cpus")
                        .refused("Muster binds no daemon. A taskset in plm_ssh_agent's wrapper can."));
    }

    private static List<Rule> network() {
        return List.of(
                parameter("oob_tcp_if_include oob_tcp_include orte_if_include")
                        .takes("LIST")
                        .means("--mca oob_tcp_if_include {LIST}"),
                parameter("oob_tcp_if_exclude oob_tcp_exclude orte_if_exclude")
                        .takes("LIST")
                        .means("--mca oob_tcp_if_exclude {LIST}"),
                parameter(
                                "oob_tcp_dynamic_ipv4_ports oob_tcp_static_ipv4_ports oob_tcp_dynamic_ipv6_ports oob_tcp_static_ipv6_ports"
                                        + " orte_dynamic_ipv4_ports orte_static_ipv4_ports orte_dynamic_ipv6_ports orte_static_ipv6_ports")
                        .takes("RANGE")
                        .means("--mca oob_tcp_port_range {RANGE}"),
                parameter("oob_tcp_peer_limit orte_peer_limit")
                        .takes("N")
                        .honoured(
                                "--mca oob_tcp_peer_limit N, where -1 is no limit",
                                (use, request) -> request.add(
                                        MCA,
                                        "oob_tcp_peer_limit",
                                        use.text().equals("-1") ? Integer.toString(Integer.MAX_VALUE) : use.text())),
                parameter("oob_tcp_disable_ipv4_family orte_disable_ipv4_family")
                        .asSwitch()
                        .refused("Name the IPv6 subnet in --mca oob_tcp_if_include."),
                parameter("oob_tcp_disable_ipv6_family orte_disable_ipv6_family orte_net_private_ipv4")
                        .accepted("Daemons try all of a peer's addresses side by side."),
                parameter("oob_tcp_keepalive_* orte_keepalive_*")
                        .accepted("Heartbeats keep the connections alive, and find a silent host."),
                parameter(
                                "oob_tcp_sndbuf oob_tcp_rcvbuf oob_tcp_peer_retries oob_tcp_retry_delay oob_tcp_max_recon_attempts oob_tcp_listen_mode"
                                        + " orte_sndbuf orte_rcvbuf orte_peer_retries orte_retry_delay orte_retry_max_delay orte_max_recon_attempts"
                                        + " orte_connect_max_time orte_max_msg_size orte_coll_transports orte_mgmt_transports orte_fwd_mpirun_port oob_ud_*")
                        .accepted("It tunes the connections of Open MPI's own daemons."));
    }

    /** A program's own -x takes the place of what the prefix has added. */
    static void complete(Request request) {
        for (Use prefix : request.uses(PREFIX)) {
            for (Use passed : request.uses("-x")) {
                String[] parts = passed.text().split("=", 2);
                String folder = folders(prefix).get(parts[0]);
                if (folder != null && (prefix.program() == 0 || prefix.program() == passed.program())) {
                    String path = parts.length == 2
                            ? parts[1]
                            : request.environment().text(parts[0]).orElse("");
                    Request program = request.program(passed.program()).onBehalfOf(prefix);
                    program.add("--env", parts[0], join(folder, path));
                    keepSearchPath(parts[0], join(folder, path), passed.program(), program);
                }
            }
        }
    }

    private static void prefix(Use use, Request request) {
        for (Map.Entry<String, String> first : folders(use).entrySet()) {
            String start = first.getKey() + "=";
            String path = request.environment().text(first.getKey()).orElse("");
            for (String passed : request.values("-x")) {
                path = passed.startsWith(start) ? passed.substring(start.length()) : path;
            }
            request.add("-x", start + join(first.getValue(), path));
            for (int program = 0; program <= use.program(); program++) {
                keepSearchPath(first.getKey(), join(first.getValue(), path), program, request.program(program));
            }
        }
    }

    /** The folders of a program's --path stay before a PATH that the prefix has changed. */
    private static void keepSearchPath(String variable, String value, int program, Request request) {
        for (Use folders : request.uses("--path")) {
            if (variable.equals("PATH") && folders.program() == program) {
                request.add("--env", variable, join(folders.text(), value));
            }
        }
    }

    /** Returns what a prefix puts first, by the variable. */
    private static Map<String, String> folders(Use prefix) {
        String folder = prefix.text().replaceFirst("/+$", "");
        return new TreeMap<>(Map.of("PATH", folder + "/bin", "LD_LIBRARY_PATH", folder + "/lib"));
    }

    private static String join(String folder, String path) {
        return path.isEmpty() ? folder : folder + ":" + path;
    }

    private static void launchAgent(Use use, Request request) {
        if (!use.text().matches("(\\S*/)?[op]rted")) {
            throw new Refusal(
                    "Muster cannot start '" + use.text() + "' as its daemon",
                    "Put a wrapper around the login into --mca plm_ssh_agent, or one around each rank into hook_script_user_wrapper.");
        }
    }

    private static void execAgent(Use use, Request request) {
        for (int i = 0; i < request.programCount(); i++) {
            List<Bytes> command = new ArrayList<>();
            for (String word : use.values().getFirst().toLatin1().strip().split(" +", -1)) {
                command.add(Bytes.latin1(word));
            }
            command.addAll(request.program(i).command());
            request.program(i).setCommand(command);
        }
    }

    private static void personality(Use use, Request request) {
        if (!use.text().equals("ompi")) {
            throw new Refusal(
                    "Muster has no personality '" + use.text() + "'",
                    "Choose a launcher's command line with --mca dialect.");
        }
    }

    /** Tools look for "Open MPI" or "OpenRTE", and for a version after the brackets. */
    static String version(String musterVersion) {
        return "mpirun (Open MPI) 4.1.0 command line, taken by Muster " + musterVersion
                + "\nThis is Muster. It takes the options of both OpenRTE, in Open MPI 4, and PRRTE, in Open MPI 5.\n";
    }
}
