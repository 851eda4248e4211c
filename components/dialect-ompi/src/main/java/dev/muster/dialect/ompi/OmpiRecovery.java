package dev.muster.dialect.ompi;

import static dev.muster.dialect.ompi.OmpiParameters.parameter;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.Use;
import java.util.List;
import java.util.Locale;

/** When a job ends, and what a failed rank leads to. */
final class OmpiRecovery {
    private static final String MCA = "--mca";
    private static final String MAX_RESTARTS = "--max-restarts";
    private static final String RECOVERY = "OMPI_MCA_orte_enable_recovery";
    private static final String RECOVERS = "--mca errmgr continue, or restart beside a number of restarts";
    private static final String TOLERATES = "ulfm is --mca errmgr continue, with errmgr_base_notify,"
            + " errmgr_continue_excuse and mpi_ft_enable set to 1. no is the default.";
    private static final String ENDLESS =
            "Use --mca errmgr restart with --max-restarts, which starts a failed rank again.";
    private static final String ONE_STATUS =
            "Spawned jobs count towards the one exit status. --mca errmgr continue lets their parent go on.";
    private static final String EACH_OPTION = "Each directive is taken as the option of its name.";
    private static final Bytes ON = Bytes.utf8("1");

    private OmpiRecovery() {}

    static List<Rule> rules() {
        Rule.Action runtimeOptions = OmpiRecovery::runtimeOptions;
        return List.of(
                Rule.option("--timeout").takes("SECONDS").means("--timeout {SECONDS}"),
                Rule.option("--spawn-timeout").takes("SECONDS").means("--mca plm_base_timeout {SECONDS}"),
                Rule.option("--enable-recovery").honoured(RECOVERS, (_, request) -> request.assign(RECOVERY, ON)),
                Rule.option("--disable-recovery").means("--mca errmgr abort"),
                Rule.option(MAX_RESTARTS).takes("K").means("--max-restarts {K}"),
                Rule.option("--report-child-jobs-separately").refused(ONE_STATUS),
                parameter("orte_report_child_jobs_separately").asSwitch().refused(ONE_STATUS),
                Rule.option("--continuous").refused(ENDLESS),
                Rule.option("--with-ft").takes("KIND").honoured(TOLERATES, OmpiRecovery::tolerateFaults),
                Rule.option("--runtime-options", "--rtos").takes("LIST").honoured(EACH_OPTION, runtimeOptions),
                Rule.variable("PRTE_MCA_runtime_options", "PRTE_MCA_rtos")
                        .takes("LIST")
                        .honoured(EACH_OPTION, runtimeOptions),
                Rule.variable("MPIEXEC_TIMEOUT")
                        .onlyInDialect()
                        .takes("SECONDS")
                        .honoured("--timeout SECONDS", (use, request) -> {
                            if (!use.text().matches("-[0-9]+|0+")) {
                                request.add("--timeout", use.text());
                            }
                        }),
                parameter("orte_enable_recovery state_base_recoverable")
                        .asSwitch()
                        .honoured(RECOVERS, OmpiRecovery::recover),
                parameter("orte_max_restarts state_base_max_restarts")
                        .takes("K")
                        .honoured("--max-restarts K --mca errmgr restart", (use, request) -> {
                            if (!use.text().equals("0")) {
                                request.add(MAX_RESTARTS, use.text());
                                request.add(MCA, "errmgr", "restart");
                            }
                        }),
                parameter("state_base_autorestart").asSwitch().means("--mca errmgr restart"),
                parameter("state_base_continuous").asSwitch().refused(ENDLESS),
                parameter("state_base_notify_errors").asSwitch().means("--mca errmgr_base_notify 1"),
                parameter("orte_abort_on_non_zero_status state_base_error_non_zero_exit orte_allowed_exit_without_sync")
                        .takes("SWITCH")
                        .honoured("--mca errmgr continue, where it lets the job go on", (use, request) -> {
                            if (use.isOn() == use.name().endsWith("_sync")) {
                                recover(use, request);
                            }
                        }));
    }

    /** Open MPI's restarts are of one rank. With snapshots the line was written for Muster, whose restarts are of the job. */
    static void complete(Request request) {
        if (restarts(request) && !request.has("--snapshot-dir")) {
            request.add(MCA, "errmgr", "restart");
        }
    }

    private static void tolerateFaults(Use use, Request request) {
        if (use.text().matches("(?i)ulfm|mpi|yes|true|1")) {
            request.add(MCA, "errmgr", "continue");
            for (String name : List.of("errmgr_base_notify", "errmgr_continue_excuse", "mpi_ft_enable")) {
                request.add(MCA, name, "1");
            }
        } else if (!use.text().matches("(?i)no|false|0")) {
            throw new Refusal("'" + use.text() + "' is no kind of fault tolerance", "Give ulfm or no.");
        }
    }

    private static void recover(Use use, Request request) {
        request.add(MCA, "errmgr", restarts(request) ? "restart" : "continue");
    }

    private static boolean restarts(Request request) {
        for (String variable :
                OmpiHosts.parameter("orte_max_restarts", "state_base_max_restarts", "state_base_autorestart")) {
            if (!request.variable(variable).map(Bytes::toString).orElse("0").matches("0|false")) {
                return true;
            }
        }
        return request.has(MAX_RESTARTS) && !request.values(MAX_RESTARTS).contains("0");
    }

    private static void runtimeOptions(Use use, Request request) {
        for (String directive : use.text().split(",", -1)) {
            String[] parts = directive.split("=", 2);
            String name = parts[0].toLowerCase(Locale.ROOT);
            String value = parts.length == 2 ? parts[1] : "1";
            switch (name) {
                case "timeout", "spawn-timeout" ->
                    read(request, "--" + name + "=" + seconds(parts.length == 2 ? value : ""));
                case "max-restarts", "exec-agent" ->
                    read(request, parts.length == 2 ? "--" + name + "=" + value : "--" + name);
                case "error-nonzero-status" ->
                    request.assign("PRTE_MCA_state_base_error_non_zero_exit", Bytes.utf8(value));
                case "recoverable", "autorestart", "continuous" ->
                    request.assign("PRTE_MCA_state_base_" + name, Bytes.utf8(value));
                case "notifyerrors" -> request.assign("PRTE_MCA_state_base_notify_errors", Bytes.utf8(value));
                case "aggregate-help" -> request.assign("PRTE_MCA_prte_base_help_aggregate", Bytes.utf8(value));
                case "default-exec-agent" -> {}
                case "donotlaunch",
                        "show-progress",
                        "output-proctable",
                        "stop-on-exec",
                        "stop-in-init",
                        "stop-in-app",
                        "report-state-on-timeout",
                        "get-stack-traces",
                        "report-child-jobs-separately",
                        "fwd-environment" -> {
                    if (!value.matches("(?i)0|f|false|n|no")) {
                        read(request, name.equals("donotlaunch") ? "--do-not-launch" : "--" + name);
                    }
                }
                default ->
                    throw new Refusal(
                            "there is no directive '" + parts[0] + "'",
                            "Give ones such as timeout=60, recoverable or max-restarts=3, with commas between them.");
            }
        }
    }

    private static void read(Request request, String option) {
        request.read(List.of(Bytes.utf8(option)));
    }

    /** Takes seconds, which minutes, hours and days may precede. */
    private static long seconds(String time) {
        if (!time.matches("[0-9]{1,9}(:[0-9]{1,9}){0,3}")) {
            throw new Refusal("'" + time + "' is no time", "Give seconds, or HOURS:MINUTES:SECONDS.");
        }
        String[] parts = time.split(":", -1);
        long[] units = {1, 60, 3600, 86_400};
        long seconds = 0;
        for (int i = 0; i < parts.length; i++) {
            seconds += units[i] * Long.parseLong(parts[parts.length - 1 - i]);
        }
        return seconds;
    }
}
