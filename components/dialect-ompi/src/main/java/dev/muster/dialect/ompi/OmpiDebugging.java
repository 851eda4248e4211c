package dev.muster.dialect.ompi;

import static dev.muster.dialect.ompi.OmpiParameters.parameter;

import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.Use;
import java.util.List;

/** What the launcher says of itself, and its ways to debuggers. */
final class OmpiDebugging {
    private static final String VERBOSE = "--mca plm_base_verbose 10";
    private static final String DEBUGGER =
            "Put the debugger before the program, as in 'gdb -batch -ex run -ex bt --args PROGRAM'.";

    private static final String TABLE = "'muster map' shows each rank's host.";
    private static final String EVENTS = "Use --mca iof json for a stream of the job's events.";
    private static final String MESSAGES =
            "Muster prints each of its messages once, and none for a job that goes well.";
    private static final String AT_TIMEOUT =
            "At the time limit Muster always says how the ranks stand, and prints their stacks if a tool is installed.";
    private static final String ATTACHED = "The daemons' errors always reach the head.";
    private static final String PROGRESS = "A launch that does not finish names the hosts that it waits for.";

    private OmpiDebugging() {}

    static List<Rule> rules() {
        return List.of(
                Rule.option("--verbose", "-v", "--debug-devel", "-d", "--debug-daemons", "--debug-daemons-file")
                        .means(VERBOSE),
                Rule.option("--quiet", "-q").accepted(MESSAGES),
                Rule.option("--no-aggregate-help").means("--mca pmi_pmix_aggregate_help 0"),
                Rule.option("--leave-session-attached").accepted(ATTACHED),
                Rule.option("--show-progress").accepted(PROGRESS),
                Rule.option("--get-stack-traces", "--report-state-on-timeout").accepted(AT_TIMEOUT),
                Rule.option("--display-comm").means("--mca ompi_display_comm mpi_init"),
                Rule.option("--display-comm-finalize")
                        .honoured(
                                "--mca ompi_display_comm mpi_finalize",
                                (_, request) -> request.add(
                                        "--mca",
                                        "ompi_display_comm",
                                        request.uses("--display-comm").isEmpty()
                                                ? "mpi_finalize"
                                                : "mpi_init,mpi_finalize")),
                Rule.option("--debug", "--tv", "--stop-on-exec", "--stop-in-init", "--stop-in-app")
                        .refused(DEBUGGER),
                Rule.option("--debugger").takes("COMMAND").refused(DEBUGGER),
                Rule.option("--output-proctable").refused(TABLE),
                Rule.option("--report-events").takes("URI").refused(EVENTS),
                parameter("plm_base_verbose oob_base_verbose routed_base_verbose odls_base_verbose"
                                + " iof_base_verbose errmgr_base_verbose grpcomm_base_verbose filem_base_verbose")
                        .takes("LEVEL")
                        .honoured("Muster's parameter of that name", OmpiDebugging::verbosity),
                parameter("orte_debug orte_debug_daemons orte_debug_daemons_file")
                        .asSwitch()
                        .means(VERBOSE),
                parameter("orte_base_help_aggregate").takes("BOOLEAN").means("--mca pmi_pmix_aggregate_help {BOOLEAN}"),
                parameter("orte_execute_quiet orte_report_silent_errors").accepted(MESSAGES),
                parameter("orte_leave_session_attached").accepted(ATTACHED),
                parameter("orte_report_launch_progress state_base_show_launch_progress")
                        .accepted(PROGRESS),
                parameter("orte_timeout_for_stack_trace")
                        .accepted("Each sample of a stack has the limit stacks_base_timeout."),
                parameter("orte_base_user_debugger orte_debugger_check_rate")
                        .accepted("It counts only beside an option that Muster refuses."),
                parameter("orte_output_debugger_proctable").asSwitch().refused(TABLE),
                parameter("orte_report_events").refused(EVENTS));
    }

    private static void verbosity(Use use, Request request) {
        String level = switch (use.text()) {
            case "-1", "none", "error" -> "0";
            case "component", "warn", "info" -> "2";
            case "trace", "debug", "max" -> "100";
            default -> use.text();
        };
        if (!level.equals("0")) {
            request.add("--mca", OmpiParameters.nameOf(use), level);
        }
    }
}
