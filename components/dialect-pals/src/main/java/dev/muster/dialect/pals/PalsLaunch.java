package dev.muster.dialect.pals;

import dev.muster.core.Refusal;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.Use;
import dev.muster.dialect.mpiexec.ConfigFile;
import dev.muster.dialect.mpiexec.LaunchRules;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** How the daemons start, and all that steers the launcher itself. */
final class PalsLaunch {
    private static final String PROTOCOL = "Muster serves PMIx, PMI-1 and PMI-2 to every job, and refuses cray.";
    private static final String NO_CALLS =
            "Muster makes no calls to PALS. plm_base_timeout and sensor_heartbeat_timeout are its limits.";
    private static final String NO_STARTUP =
            "Muster does not copy the program's libraries, and --preload-files sends files.";
    private static final String NO_FILE = "Muster writes no such file. 'muster map' shows each rank's host.";

    private static final String NO_TASKS =
            "Muster runs no ATOM tasks. Scripts around a job go into the parameters of hook_script.";

    private PalsLaunch() {}

    static List<Rule> rules() {
        Rule.Action protocol = PalsLaunch::protocol;
        return List.of(
                Rule.option("--help", "-h").means("--help"),
                Rule.option("--version").means("--version"),
                Rule.option("--verbose").means(LaunchRules.VERBOSE),
                ConfigFile.QUOTED.rule("--configfile"),
                Rule.option("--timeout").takes("SECONDS").means("--timeout {SECONDS}"),
                Rule.option("--abort-on-failure").means("--mca errmgr abort"),
                Rule.option("--no-abort-on-failure").means("--mca errmgr continue"),
                Rule.option("--fanout").takes("N").means("--mca routed_tree_radix {N}"),
                Rule.option("--pmi").takes("KIND").honoured(PROTOCOL, protocol),
                Rule.option("--rpc-timeout").takes("SECONDS").accepted(NO_CALLS),
                Rule.option("--no-vni").accepted("Muster allocates no Slingshot VNI."),
                Rule.option("--single-node-vni")
                        .refused("Muster allocates no Slingshot VNI. Start it inside a step that has one."),
                Rule.option("--sstartup", "--no-sstartup", "--spindle").accepted(NO_STARTUP),
                Rule.option("--arch", "--file").takes("VALUE").accepted("PALS ignores it too."),
                Rule.option("--include-tasks", "--exclude-tasks").takes("LIST").refused(NO_TASKS),
                Rule.option("--exclusive")
                        .refused("Run the jobs in one DVM, which gives each its own slots: muster dvm start."),
                Rule.option("--shared").accepted("Muster keeps no other job off the hosts."),
                Rule.option("--procinfo-file").takes("FILE").refused(NO_FILE),
                Rule.variable("PALS_FANOUT").takes("N").means("--mca routed_tree_radix {N}"),
                Rule.variable("PALS_ABORT_ON_FAILURE").takes("0").honoured("--mca errmgr continue", (use, request) -> {
                    if (!use.isOn()) {
                        request.add("--mca", "errmgr", "continue");
                    }
                }),
                Rule.variable("PALS_PMI").onlyInDialect().takes("KIND").honoured(PROTOCOL, protocol),
                Rule.variable("PALS_RPC_TIMEOUT", "PALS_PING_PERIOD", "PALS_PING_TIMEOUT")
                        .accepted(NO_CALLS),
                Rule.variable("PALS_LOCAL_LAUNCH").accepted("The head always starts its own host's ranks."),
                Rule.variable("PALS_SSTARTUP").accepted(NO_STARTUP),
                Rule.variable("PALS_PROCINFO_FILE").refused(NO_FILE),
                Rule.variable(
                                "PALS_APID",
                                "PALS_APINFO",
                                "PALS_FD",
                                "PALS_SPOOL_DIR",
                                "PALS_NODEID",
                                "PALS_RANKID",
                                "PALS_LOCAL_RANKID",
                                "PALS_LOCAL_SIZE",
                                "PALS_WORLD_SIZE",
                                "PALS_ROOT",
                                "PALS_VERSION")
                        .accepted("It describes an enclosing job or the installation, and steers nothing."),
                Rule.variable("PALS_*").onlyInDialect().refused("Unset it. 'muster info' lists what steers Muster."));
    }

    private static void protocol(Use use, Request request) {
        if (!Set.of("pmix", "none").contains(use.text().toLowerCase(Locale.ROOT))) {
            throw new Refusal(
                    "Muster does not serve the PMI '" + use.text() + "'",
                    "Give pmix, with an MPI library that speaks PMIx, PMI-1 or PMI-2.");
        }
    }

    /** Tools look for the first two words, with a number after them. */
    static String version(String musterVersion) {
        return "mpiexec version 1.2 command line of HPE's PALS, taken by Muster " + musterVersion + "\n";
    }
}
