package dev.muster.cli.checkpoint;

import dev.muster.cli.options.Syntax;
import dev.muster.cli.text.Printer;
import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.dvm.ControlMessages.AskCheckpoint;
import dev.muster.dvm.ControlMessages.Checkpointed;
import dev.muster.posix.io.StandardStreams;
import dev.muster.server.control.RunningJob;
import dev.muster.server.node.Invocation;
import java.util.List;
import java.util.OptionalInt;

/** {@code muster checkpoint}: has a job's ranks save, and waits for the snapshot. */
public final class CheckpointCommand {
    private static final String USAGE = """
            Usage: muster checkpoint [--stop] JOB

            Asks the ranks of a job with --snapshot-dir to save, waits until the snapshot is complete, and prints its number.
            """;

    private CheckpointCommand() {}

    public static int run(Invocation invocation, List<Bytes> arguments) {
        Syntax.Arguments typed = Syntax.read(
                invocation,
                "checkpoint",
                USAGE,
                List.of(Syntax.option("stop", "", "End the job once the snapshot is complete.")),
                arguments);
        List<String> jobs = typed.words();
        if (jobs.size() != 1) {
            throw new Refusal(
                    jobs.isEmpty() ? "no job was named" : "several jobs were named: " + String.join(", ", jobs),
                    "'muster ps' lists your jobs; give the id of one.");
        }
        RunningJob head = RunningJob.named(jobs.getFirst());
        if (head.isStopped()) {
            throw new Refusal("job " + head.job() + " is stopped", "Continue it with fg or bg, and ask again.");
        }
        OptionalInt connection = head.ask(new AskCheckpoint(Syntax.has(typed.lines(), "stop")));
        List<Record> answers = connection.isEmpty()
                ? List.of()
                : RunningJob.answers(connection.getAsInt(), -1).orElseThrow();
        head.requireAccepted(answers);
        if (answers.isEmpty()) {
            throw new Refusal(
                    "job " + head.job() + " ended before the snapshot was complete",
                    "'muster snapshots DIR' lists those that it left.");
        }
        Checkpointed snapshot = (Checkpointed) answers.getFirst();
        int status = Printer.print(snapshot.number() + "\n");
        if (!snapshot.note().isEmpty()) {
            System.err.print(StandardStreams.prefixed(snapshot.note()));
        }
        return status;
    }
}
