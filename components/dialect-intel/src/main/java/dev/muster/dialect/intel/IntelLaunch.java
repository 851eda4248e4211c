package dev.muster.dialect.intel;

import dev.muster.core.Refusal;
import dev.muster.dialect.LauncherFiles;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.Use;
import dev.muster.dialect.mpiexec.Bootstrap;
import dev.muster.dialect.mpiexec.ConfigFile;
import dev.muster.dialect.mpiexec.LaunchRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** How the daemons start, and all that steers the launcher itself. */
final class IntelLaunch {
    private static final String MCA = "--mca";
    private static final String BRANCHES = "--mca routed_tree_radix N, or plm_ssh_no_tree_spawn 1 unless N is positive";
    private static final String OWN_PMI = "Muster's daemons serve PMI, and gather it along their own tree.";
    private static final String OWN_FILES = "Muster keeps its files under TMPDIR.";
    private static final String DEBUGGER =
            "Put the debugger before the program, as in 'gdb -batch -ex run -ex bt --args PROGRAM'.";
    private static final String TOOL =
            "Put the tool before the program, and give the other ranks as a program of their own after ':'.";
    private static final String TRACER =
            "Preload the tool's library: -genv LD_PRELOAD libVT.so, or libVTmc.so for the checker.";

    private IntelLaunch() {}

    static List<Rule> rules() {
        List<Rule> rules = new ArrayList<>(LaunchRules.options());
        rules.addAll(new Bootstrap(
                        List.of("I_MPI_HYDRA_BOOTSTRAP", "HYDRA_LAUNCHER"),
                        List.of("I_MPI_HYDRA_BOOTSTRAP_EXEC", "HYDRA_LAUNCHER_EXEC"),
                        List.of("I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS"))
                .rules());
        rules.addAll(options());
        rules.addAll(variables());
        return rules;
    }

    private static List<Rule> options() {
        return List.of(
                ConfigFile.QUOTED.rule("-configfile"),
                Rule.option("-V").means("--version"),
                Rule.option("-rsh", "-r").takes("PROGRAM").means("--mca plm ssh --mca plm_ssh_agent {PROGRAM}"),
                Rule.option("-branch-count").takes("N").honoured(BRANCHES, IntelLaunch::branches),
                Rule.option("-tune").takes("FILE").means("--genv I_MPI_TUNING_BIN {FILE}"),
                Rule.option("-prot").means("--genv I_MPI_PRINT_PROT 1"),
                Rule.option("-silent-abort").means("--genv I_MPI_SILENT_ABORT 1"),
                Rule.option("-ilp64").honoured("--genv LD_PRELOAD with libmpi_ilp64.so first", (_, request) -> {
                    String others = request.environment().text("LD_PRELOAD").orElse("");
                    request.add("--genv", "LD_PRELOAD", "libmpi_ilp64.so" + (others.isEmpty() ? "" : ":" + others));
                }),
                Rule.option("-pmi-connect").takes("MODE").accepted(OWN_PMI),
                Rule.option("-pmi-aggregate", "-pmi-noaggregate", "-prefork").accepted(OWN_PMI),
                Rule.option("-tmpdir").takes("FOLDER").accepted(OWN_FILES),
                Rule.option("-use-app-topology").takes("FILE").refused("Place the ranks with --rankfile."),
                Rule.option("-aps", "-mps").refused("Put aps before the program."),
                Rule.option("-gdb", "-gdb-ia").refused(DEBUGGER),
                Rule.option("-gdba", "-gdb-args").takes("VALUE").refused(DEBUGGER),
                Rule.option("-gtool", "-gtoolfile").takes("VALUE").refused(TOOL),
                Rule.option(
                                "-trace",
                                "-t",
                                "-trace-imbalance",
                                "-trace-pt2pt",
                                "-trace-collectives",
                                "-check_mpi",
                                "-check-mpi")
                        .refused(TRACER));
    }

    private static List<Rule> variables() {
        return List.of(
                Rule.variable("I_MPI_HYDRA_IFACE").takes("NAME").means("--mca oob_tcp_if_include {NAME}"),
                Rule.variable("HYDRA_PPN")
                        .takes("N")
                        .onlyInDialect()
                        .honoured("As I_MPI_PERHOST, unless that is set.", (use, request) -> {
                            if (request.variable("I_MPI_PERHOST").isEmpty()) {
                                request.assign("I_MPI_PERHOST", use.values().getFirst());
                            }
                        }),
                Rule.variable("I_MPI_HYDRA_DEBUG").asSwitch().means(LaunchRules.VERBOSE),
                Rule.variable("I_MPI_HYDRA_BRANCH_COUNT").takes("N").honoured(BRANCHES, IntelLaunch::branches),
                Rule.variable("I_MPI_FAULT_CONTINUE", "I_MPI_FAULT_NODE_CONTINUE")
                        .asSwitch()
                        .means("--mca errmgr continue"),
                LaunchRules.portRange("I_MPI_PORT_RANGE", "MPIEXEC_PORT_RANGE", "MPIEXEC_PORTRANGE"),
                LaunchRules.timeout("I_MPI_JOB_TIMEOUT", "I_MPI_MPIEXEC_TIMEOUT", "MPIEXEC_TIMEOUT"),
                Rule.variable("I_MPI_JOB_STARTUP_TIMEOUT")
                        .takes("SECONDS")
                        .honoured(
                                "--mca plm_base_timeout SECONDS",
                                (use, request) -> request.add(
                                        MCA, "plm_base_timeout", Integer.toString(Math.max(0, number(use))))),
                Rule.variable("I_MPI_JOB_TIMEOUT_SIGNAL", "MPIEXEC_TIMEOUT_SIGNAL")
                        .takes("SIGNAL")
                        .honoured("--grace 0 for 9; 15 is what Muster sends first", IntelLaunch::endingSignal),
                Rule.variable("I_MPI_HYDRA_BOOTSTRAP_AUTOFORK")
                        .accepted("The head always starts its own host's ranks."),
                Rule.variable("I_MPI_HYDRA_PMI_CONNECT", "I_MPI_HYDRA_PMI_AGGREGATE", "I_MPI_JOB_FAST_STARTUP")
                        .accepted(OWN_PMI),
                Rule.variable("I_MPI_TMPDIR").accepted(OWN_FILES),
                Rule.variable(
                                "I_MPI_HYDRA_COLLECTIVE_LAUNCH",
                                "I_MPI_LSF_USE_COLLECTIVE_LAUNCH",
                                "I_MPI_HYDRA_LAUNCH_TYPE",
                                "I_MPI_HYDRA_DEMUX",
                                "I_MPI_HYDRA_CLEANUP",
                                "I_MPI_MPIRUN_CLEANUP",
                                "I_MPI_HYDRA_JMI_LIBRARY",
                                "I_MPI_HYDRA_PROXY_WAIT",
                                "I_MPI_HYDRA_TREE_LEVEL",
                                "I_MPI_HYDRA_UNIQUE_PROXIES",
                                "I_MPI_HYDRA_UUID",
                                "I_MPI_HYDRA_BSTRAP_*",
                                "HYDRA_BSTRAP_*",
                                "HYDRA_USE_LOCALHOST",
                                "I_MPI_JOB_CONTEXT")
                        .accepted("It concerns Intel's proxies, and Muster runs its own daemons."),
                Rule.variable(
                                "I_MPI_HYDRA_GDB_*",
                                "I_MPI_GTOOL_ATTACH_ARGS",
                                "I_MPI_JOB_TRACE_LIBS",
                                "I_MPI_JOB_CHECK_LIBS")
                        .accepted("It counts only beside an option that Muster refuses."),
                Rule.variable("I_MPI_GTOOL").refused(TOOL),
                Rule.variable("I_MPI_HYDRA_NAMESERVER")
                        .refused("Run the jobs in one DVM, where they find each other's names: muster dvm start."),
                Rule.variable("I_MPI_HYDRA_*", "I_MPI_JOB_*")
                        .onlyInDialect()
                        .refused("Unset it. 'muster info' lists what steers Muster."));
    }

    private static void branches(Use use, Request request) {
        int count = number(use);
        request.add(
                MCA, count > 0 ? "routed_tree_radix" : "plm_ssh_no_tree_spawn", Integer.toString(Math.max(count, 1)));
    }

    private static void endingSignal(Use use, Request request) {
        int signal = number(use);
        if (signal == 9) {
            request.add("--grace", "0");
        } else if (signal != 15) {
            throw new Refusal(
                    "Muster ends ranks with SIGTERM, and then SIGKILL",
                    "Give 15 or 9. --grace sets the time between the two.");
        }
    }

    private static int number(Use use) {
        if (!use.text().matches("-?[0-9]{1,9}")) {
            throw new Refusal("'" + use.text() + "' is no whole number", "Give one in digits.");
        }
        return Integer.parseInt(use.text());
    }

    /** Reads the options of the installation, of the user and of the current folder. */
    static void readFiles(Request request) {
        for (Optional<String> file : List.of(
                LauncherFiles.under(request, "I_MPI_ROOT", "intel64/etc/mpiexec.conf"),
                LauncherFiles.under(request, "I_MPI_ROOT", "etc/mpiexec.conf"),
                LauncherFiles.under(request, "HOME", ".mpiexec.conf"),
                LauncherFiles.existing(request, "mpiexec.conf"))) {
            if (file.isPresent()) {
                boolean _ = ConfigFile.QUOTED.read(file.get(), request);
            }
        }
    }

    /** Tools look for the words up to the version. They would take one that named Hydra for MPICH's. */
    static String version(String musterVersion) {
        return "Intel(R) MPI Library for Linux* OS, Version 2021 command line, taken by Muster " + musterVersion
                + "\nThis is Muster, and no product of Intel.\n";
    }
}
