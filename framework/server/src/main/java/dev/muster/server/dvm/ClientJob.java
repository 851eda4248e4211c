package dev.muster.server.dvm;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.dvm.ControlMessages.CancelJob;
import dev.muster.dvm.ControlMessages.InputFailed;
import dev.muster.dvm.ControlMessages.InputRead;
import dev.muster.dvm.ControlMessages.KeysTyped;
import dev.muster.dvm.ControlMessages.OutputWritten;
import dev.muster.dvm.ControlMessages.SignalJob;
import dev.muster.dvm.ControlMessages.TerminalLost;
import dev.muster.dvm.ControlMessages.TerminalResized;
import dev.muster.dvm.JobResult;
import dev.muster.dvm.Submission;
import dev.muster.mca.Settings;
import dev.muster.posix.Libc;
import dev.muster.posix.signal.Signals;
import dev.muster.runtime.JobLoop;
import dev.muster.runtime.UserInput;
import dev.muster.runtime.UserTerminal;
import dev.muster.runtime.head.DvmFileNames;
import dev.muster.runtime.job.HeadJob;
import dev.muster.runtime.job.JobOrder;
import dev.muster.runtime.scheduling.Admission;
import dev.muster.server.job.JobClient;
import dev.muster.server.job.JobOrigin;
import dev.muster.server.job.ParsedJob;
import dev.muster.server.job.SubmittedJob;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** One job of a DVM's client, from its arguments to its result. Whatever goes wrong in its tasks fails it alone. */
final class ClientJob implements JobClient {
    private final DvmServer server;
    private final ClientSession session;
    private final long id;
    private final Instant submitted = Instant.now();
    private final JobLoop loop;
    private final ClientTerminal terminal;
    private final SubmittedJob job;
    private @Nullable Bytes report;

    ClientJob(DvmServer server, ClientSession session, long id, boolean attached) {
        this.server = server;
        this.session = session;
        this.id = id;
        job = new SubmittedJob(server.invocation(), this, server.controls());
        loop = new JobLoop(server.node(), why -> job.abandon(Refusal.EXIT_STATUS, why));
        terminal = new ClientTerminal(loop, session, id, attached);
    }

    void start(Submission submission, BiFunction<List<Bytes>, JobOrigin, ParsedJob> parser) {
        loop.execute(() -> {
            server.admit();
            JobOrigin origin = new JobOrigin(
                    session.client().caller(submission),
                    session.client().environment(),
                    server.invocation()::catalog,
                    server.standingSettings(),
                    server::configure);
            job.start(parser.apply(submission.arguments(), origin));
        });
    }

    /** Takes a message from the client. */
    void received(Record message) {
        switch (message) {
            case OutputWritten answer -> terminal.written(answer);
            case InputRead input -> terminal.input(input.data().bytes());
            case InputFailed failure -> terminal.inputFailed(failure.why().toString());
            case SignalJob signal -> loop.execute(() -> job.signal(signal.number()));
            case CancelJob _ -> interrupt(128 + Signals.TERM, "the job was cancelled");
            case KeysTyped _, TerminalResized _, TerminalLost _ -> terminal.fromTerminal(message);
            default -> throw new IllegalArgumentException(message.getClass().getName());
        }
    }

    /** Whether it has been launched, and does not wait for slots to restart in. */
    boolean isRunning() {
        return job.run()
                .filter(run -> run.started().isPresent() && !run.isWaiting())
                .isPresent();
    }

    void clientLeft() {
        terminal.close();
        interrupt(128 + Signals.HUP, "the job's client has gone");
    }

    /** The head ends the jobs that it has, but does not know of one that is still opening its snapshots. */
    void dvmIsStopping() {
        if (job.run().isEmpty()) {
            interrupt(128 + Signals.TERM, "the job was ended, since its DVM is stopping");
        }
    }

    private void interrupt(int status, String why) {
        loop.execute(() -> job.interrupt(status, why));
    }

    /** A job in the queue has nothing under way that could be lost. */
    void failUnlessWaiting(String why) {
        if (job.run().filter(HeadJob::isWaiting).isEmpty()) {
            loop.execute(() -> job.abandon(Refusal.EXIT_STATUS, why));
        }
    }

    @Override
    public int pid() {
        return session.client().process().pid();
    }

    @Override
    public Optional<String> dvmName() {
        return Optional.of(server.name());
    }

    @Override
    public UserTerminal terminal() {
        return terminal;
    }

    @Override
    public Node node(Settings settings) {
        return new ClientJobNode(server.node(), loop, settings, terminal);
    }

    @Override
    public Optional<UserInput> input() {
        return terminal.input();
    }

    @Override
    public void claimReport(Bytes file) {
        DvmFileNames.requireNoDescriptor(file);
        if (server.reportWriters().putIfAbsent(file, this) != null) {
            throw new Refusal(
                    "another job in this DVM writes its report to " + file, "Give each job a --report of its own.");
        }
        report = file;
    }

    @Override
    public HeadJob submit(JobOrder order) {
        if (order.request().layout().hasFiles()) {
            order.request().fileNames().forEach(DvmFileNames::requireNoDescriptor);
        }
        return server.head().submit(order, admission());
    }

    private Admission admission() {
        Environment variables = session.client().environment();
        if (!variables.text("MUSTER_DVM").equals(Optional.of(server.name()))) {
            return Admission.IN_TURN;
        }
        terminal.leaveWaitOutOfTimeout();
        // The DVM itself may have been started inside a rank.
        Optional<String> enclosing = variables.text("MUSTER_JOB");
        return enclosing.isEmpty()
                        || enclosing.equals(server.invocation().environment().text("MUSTER_JOB"))
                ? Admission.AS_PLAIN_RUN
                : Admission.AT_ONCE;
    }

    /** No message tells a client to stop itself. It sends SIGCONT on when it gets one. */
    @Override
    public void suspend() {
        Libc.KILL.call(pid(), Signals.STOP);
    }

    @Override
    public void finished(int status, boolean early) {
        boolean outputAbandoned = terminal.hasUnwrittenOutput();
        terminal.close();
        job.closeControlSocket();
        if (report != null) {
            server.reportWriters().remove(report);
        }
        List<String> hosts = job.run().map(HeadJob::hosts).orElse(List.of());
        session.finish(
                id,
                new JobResult(
                        status, outputAbandoned, hosts, submitted, job.run().flatMap(HeadJob::started), Instant.now()));
        server.dismiss();
    }
}
