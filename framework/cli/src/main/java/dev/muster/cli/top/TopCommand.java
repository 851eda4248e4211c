package dev.muster.cli.top;

import dev.muster.cli.options.Syntax;
import dev.muster.cli.text.Printer;
import dev.muster.core.Bytes;
import dev.muster.core.Parameter;
import dev.muster.core.Refusal;
import dev.muster.mca.Setting;
import dev.muster.server.node.Invocation;
import dev.muster.server.top.JobLoad;
import dev.muster.server.top.LiveScreen;
import dev.muster.server.top.WatchedJobs;
import java.time.Duration;
import java.util.List;
import org.apache.commons.cli.Option;

/** {@code muster top}: what a job's nodes and ranks do right now. */
public final class TopCommand {
    private static final String USAGE = """
            Usage: muster top [OPTION...] [JOB]
            Shows a job's nodes and ranks, live: CPU, memory, output rate, and the time since each last wrote. q quits.
            With no JOB it shows your only job on this machine, or else a list of all.
            """;
    private static final List<Option> OPTIONS = List.of(
            Syntax.option("interval", "SECONDS", "The time between two looks, from 0.1 up. Default: 1."),
            Syntax.option("d", "SECONDS", null),
            Syntax.option("once", "", "Print one plain frame, as is done where the output is no terminal."),
            Syntax.option("sort", "ORDER", "One of odd, rank, cpu, memory, output and quiet. Default: odd."));
    private static final Parameter<Duration> INTERVAL = Parameter.seconds("--interval", 1, "");

    /** The kernel counts CPU time in hundredths of a second. */
    private static final Duration SHORTEST_INTERVAL = Duration.ofMillis(100);

    private TopCommand() {}

    public static int run(Invocation invocation, List<Bytes> arguments) {
        Syntax.Arguments typed = Syntax.read(invocation, "top", USAGE, OPTIONS, arguments);
        Duration interval = INTERVAL.parse(
                Syntax.single(typed.lines(), "interval", "d").orElse(INTERVAL.defaultText()), Setting.COMMAND_LINE);
        if (interval.compareTo(SHORTEST_INTERVAL) < 0) {
            throw new Refusal("--interval is too short to measure CPU time", "Give 0.1 or more.");
        }
        TopView view = new TopView(
                Syntax.single(typed.lines(), "sort").map(Order::named).orElse(Order.ODD));
        if (typed.words().size() > 1) {
            throw new Refusal(
                    "several jobs were named: " + String.join(", ", typed.words()),
                    "Name one, or none for a list of all.");
        }
        WatchedJobs jobs = typed.words().isEmpty()
                ? WatchedJobs.current()
                : WatchedJobs.named(typed.words().getFirst());
        try {
            if (Syntax.has(typed.lines(), "once") || !LiveScreen.isPossible()) {
                return printOnce(jobs, view, interval);
            }
            LiveScreen screen = new LiveScreen(view);
            int status = screen.run(jobs::look, interval);
            return screen.haveJobsEnded() ? Printer.print(view.ending()) : status;
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Rates take two looks. */
    private static int printOnce(WatchedJobs jobs, TopView view, Duration interval) throws InterruptedException {
        view.show(jobs.look());
        Thread.sleep(interval);
        List<JobLoad> second = jobs.look();
        if (second.isEmpty()) {
            return Printer.print(view.ending());
        }
        view.show(second);
        return Printer.print(view.plain());
    }
}
