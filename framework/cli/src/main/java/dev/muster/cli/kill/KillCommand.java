package dev.muster.cli.kill;

import dev.muster.cli.options.Syntax;
import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.dvm.ControlMessages.CancelJob;
import dev.muster.posix.Libc;
import dev.muster.posix.signal.Signals;
import dev.muster.server.control.RunningJob;
import dev.muster.server.node.Invocation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** {@code muster kill}: ends jobs, and waits until they are gone. */
public final class KillCommand {
    private static final String USAGE = """
            Usage: muster kill JOB...
            Ends jobs as SIGTERM would, and waits until they are gone. 'muster ps' lists them.
            """;

    private KillCommand() {}

    public static int run(Invocation invocation, List<Bytes> arguments) {
        Syntax.Arguments typed = Syntax.read(invocation, "kill", USAGE, List.of(), arguments);
        List<String> jobs = typed.words();
        if (jobs.isEmpty()) {
            throw new Refusal("no job was named", "'muster ps' lists your jobs; give the id of one.");
        }
        Map<RunningJob, Integer> connections = new LinkedHashMap<>();
        for (RunningJob head : jobs.stream().map(RunningJob::named).distinct().toList()) {
            head.ask(new CancelJob()).ifPresent(connection -> {
                connections.put(head, connection);
                if (head.isStopped()) {
                    Libc.KILL.call(head.pid(), Signals.CONT);
                }
            });
        }
        connections.forEach((head, connection) ->
                head.requireAccepted(RunningJob.answers(connection, -1).orElseThrow()));
        return 0;
    }
}
