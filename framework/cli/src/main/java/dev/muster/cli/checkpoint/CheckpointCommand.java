package dev.muster.cli.checkpoint;

import dev.muster.cli.options.Syntax;
import dev.muster.cli.run.ControlSocket;
import dev.muster.cli.run.RunningHead;
import dev.muster.cli.text.Printer;
import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.core.WireReader;
import dev.muster.posix.StandardStreams;
import dev.muster.server.node.Invocation;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import org.apache.commons.cli.CommandLine;

/** {@code muster checkpoint}: has a job's ranks save, and waits for the snapshot. */
public final class CheckpointCommand {
    private static final String USAGE = """
            Usage: muster checkpoint [--stop] JOB

            Asks the ranks of a job with --snapshot-dir to save, waits until the snapshot is complete, and prints its number.
            """;

    private CheckpointCommand() {}

    public static int run(Invocation invocation, List<Bytes> arguments) {
        Syntax syntax = new Syntax(
                "checkpoint",
                List.of(Syntax.option("stop", "", "End the job once the snapshot is complete.")),
                Set.of());
        List<String> jobs = new ArrayList<>();
        List<CommandLine> lines = List.of(syntax.parseAll(arguments, jobs));
        syntax.answerQuestions(invocation, lines, USAGE);
        if (jobs.size() != 1) {
            throw new Refusal(
                    jobs.isEmpty() ? "no job was named" : "several jobs were named: " + String.join(", ", jobs),
                    "'muster ps' lists your jobs; give the id of one.");
        }
        RunningHead head = RunningHead.named(jobs.getFirst());
        if (head.isStopped()) {
            throw new Refusal("job " + head.job() + " is stopped", "Continue it with fg or bg, and ask again.");
        }
        OptionalInt connection =
                head.ask(Syntax.has(lines, "stop") ? ControlSocket.CHECKPOINT_AND_STOP : ControlSocket.CHECKPOINT);
        Bytes answer = connection.isEmpty()
                ? Bytes.EMPTY
                : RunningHead.answer(connection.getAsInt(), -1).orElseThrow();
        if (answer.isEmpty()) {
            throw new Refusal(
                    "job " + head.job() + " ended before the snapshot was complete",
                    "'muster snapshots DIR' lists those that it left.");
        }
        WireReader outcome = new WireReader(answer);
        if (!outcome.flag()) {
            throw new Refusal(outcome.text(), outcome.text());
        }
        int status = Printer.print(outcome.number() + "\n");
        if (!outcome.atEnd()) {
            System.err.print(StandardStreams.prefixed(outcome.text()));
        }
        return status;
    }
}
