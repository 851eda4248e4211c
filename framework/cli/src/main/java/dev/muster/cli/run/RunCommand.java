package dev.muster.cli.run;

import dev.muster.cli.options.JobLine;
import dev.muster.cli.options.ParameterOptions;
import dev.muster.cli.options.StoredJob;
import dev.muster.cli.options.Syntax;
import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.mca.Selector;
import dev.muster.odls.RankSignal;
import dev.muster.posix.Signals;
import dev.muster.posix.ThisProcess;
import dev.muster.runtime.UserTerminal;
import dev.muster.runtime.head.Head;
import dev.muster.runtime.job.HeadJob;
import dev.muster.runtime.job.JobOrder;
import dev.muster.runtime.job.JobRequest;
import dev.muster.runtime.snapshots.JobSnapshots;
import dev.muster.server.client.DvmClient;
import dev.muster.server.job.Caller;
import dev.muster.server.node.Configuration;
import dev.muster.server.node.Invocation;
import dev.muster.server.node.ProcessInput;
import dev.muster.server.node.RealNode;
import dev.muster.server.node.RealTerminal;
import dev.muster.server.node.ThisMachine;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/** {@code muster run}: makes this process the head of a job. */
public final class RunCommand {
    private static final String USAGE = """
            Usage: muster run [OPTION...] PROGRAM [ARGUMENT...] [: [OPTION...] PROGRAM ...]
            Runs the programs as the ranks of one job. After --, the rest is one program and its arguments.
            """;

    public static final Option DVM =
            Syntax.option("dvm", "NAME", "Run on daemons that are up already; see 'muster dvm'.");
    private static final Option BATCH =
            Syntax.option("batch", "FILE", "With --dvm: run each line as a job; - is standard input.");
    private static final Option RESULTS =
            Syntax.option("results", "FILE", "With --batch: write a line of JSON as each job ends.");

    private static final Duration WHILE_DAEMONS_START = Duration.ofMillis(50);

    /** Sets up the snapshots of a job. */
    public interface SavingFactory {
        Saving open(RealNode node, Selector selector, UserTerminal terminal);
    }

    private RunCommand() {}

    public static int run(Invocation invocation, List<Bytes> arguments) {
        JobLine line = JobLine.parse("run", List.of(DVM, BATCH, RESULTS), arguments);
        line.syntax().answerQuestions(invocation, line.lines(), USAGE);

        if (Syntax.has(line.lines(), BATCH.getKey(), RESULTS.getKey())) {
            return BatchCommand.run(invocation, line);
        }
        line.requirePrograms();
        Optional<String> dvm = Syntax.single(line.lines(), DVM.getKey());
        if (dvm.isPresent()) {
            return DvmClient.run(dvm.get(), arguments);
        }
        Configuration configuration = ParameterOptions.load(invocation, line.lines());
        Runnable prepareForRanks =
                () -> Head.prepareForRanks(configuration.catalog(), configuration.settings(), invocation.environment());
        // The launcher script's guess. A wrong one costs only time.
        if (Boolean.getBoolean("muster.hosts")) {
            Head.prepareForDaemons(configuration.catalog(), configuration.settings(), invocation.environment());
            invocation.loop().after(WHILE_DAEMONS_START, prepareForRanks);
        } else {
            prepareForRanks.run();
        }
        JobRequest request = line.request(configuration, new Caller.Self(null), invocation.environment());
        if (!Syntax.has(line.lines(), "snapshot-dir", "checkpoint-every")) {
            return head(invocation, configuration, request, null);
        }
        StoredJob stored = StoredJob.of(line, ThisProcess.directory(), invocation.environment(), configuration.given());
        return head(
                invocation,
                configuration,
                request,
                (node, selector, terminal) -> Saving.fresh(node, selector, line, stored, terminal));
    }

    /** Runs the job, and returns its exit status. */
    public static int head(
            Invocation invocation, Configuration configuration, JobRequest request, @Nullable SavingFactory snapshots) {
        RealNode node = invocation.openNode(0, configuration.settings());
        Selector selector = configuration.selector(node);
        UserTerminal terminal = new RealTerminal(node);
        Saving saving = snapshots == null ? null : snapshots.open(node, selector, terminal);
        int[] status = {0};
        Head server = new Head(node, selector, invocation.installation(), new ThisMachine(node), terminal::say);
        HeadJob head = server.submit(new JobOrder(
                node,
                selector,
                request,
                saving == null ? JobSnapshots.NONE : saving.job,
                terminal,
                ProcessInput.ofThisProcess(node.loop()),
                finished -> {
                    status[0] = finished;
                    node.loop().stop();
                }));
        server.stopWhenEmpty();
        if (saving != null) {
            saving.attachTo(head);
        }
        handleSignals(node.loop(), server, head);
        new ControlSocket(node.loop(), head, request, saving, ThisProcess.id()).serve();
        if (request.timing() != null) {
            invocation.startup.tell(request.timing());
        }

        node.loop().run();
        return status[0];
    }

    private static void handleSignals(Loop loop, Head server, HeadJob head) {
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
            server.suspendHeartbeats(true);
            head.stop(() -> {
                if (stopWanted[0]) {
                    Signals.stopSelf();
                }
                server.suspendHeartbeats(false);
                head.signal(RankSignal.CONT);
            });
        });
    }
}
