package dev.muster.cli;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.odls.RankSignal;
import dev.muster.posix.Signals;
import dev.muster.runtime.Head;
import dev.muster.runtime.JobRequest;
import dev.muster.runtime.JobRun;
import java.time.Duration;
import java.util.List;

/** {@code muster run}: makes this process the head of a job. */
final class RunCommand {
    private static final String USAGE = """
            Usage: muster run [OPTION...] PROGRAM [ARGUMENT...] [: [OPTION...] PROGRAM ...]
            Runs the programs as the ranks of one job. After --, the rest is one program and its arguments.
            """;

    private static final Duration WHILE_RANKS_START = Duration.ofMillis(15);

    private RunCommand() {}

    static int run(Session session, List<Bytes> arguments) {
        JobLine line = JobLine.parse("run", List.of(), arguments);
        line.syntax().answerQuestions(session, line.lines(), USAGE);

        line.requirePrograms();
        Configuration configuration = Configuration.load(session, line.lines());
        JobRequest request = configuration.request(line, session.environment());
        RealNode node = session.openNode(0, configuration.settings());
        int[] status = {0};
        JobRun head = new Head(
                        node,
                        configuration.selector(node),
                        configuration.settings(),
                        DaemonCommand.installation(session),
                        request,
                        new RealTerminal(node),
                        finished -> {
                            status[0] = finished;
                            node.loop().stop();
                        })
                .job();
        handleSignals(node.loop(), head);
        new ControlSocket(node.loop(), head, request).serve();
        node.loop().post(() -> head.start(new ThisMachine(node)));
        node.loop().after(WHILE_RANKS_START, session::tidy);
        node.loop().run();
        return status[0];
    }

    private static void handleSignals(Loop loop, JobRun head) {
        // A script's "&" leaves SIGINT ignored, yet "kill -INT" ends mpirun there. SIGHUP stays as nohup left it.
        Signals.restoreDefault(Signals.INT);
        for (int signal : new int[] {Signals.INT, Signals.TERM, Signals.HUP}) {
            Signals.handle(
                    signal, loop, () -> head.interrupt(128 + signal, "the job was ended by " + Signals.name(signal)));
        }
        Signals.handle(Signals.USR1, loop, () -> head.signal(RankSignal.USR1));
        Signals.handle(Signals.USR2, loop, () -> head.signal(RankSignal.USR2));
        // A script that runs Muster stops at once, so "fg" can come while the ranks are still being stopped.
        boolean[] stopWanted = {false};
        Signals.handle(Signals.CONT, loop, () -> stopWanted[0] = false);
        Signals.handle(Signals.TSTP, loop, () -> {
            stopWanted[0] = true;
            head.stop(() -> {
                if (stopWanted[0]) {
                    Signals.stopSelf();
                }
                head.signal(RankSignal.CONT);
            });
        });
    }
}
