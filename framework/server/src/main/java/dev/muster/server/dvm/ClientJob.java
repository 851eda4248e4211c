package dev.muster.server.dvm;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.dvm.ControlMessages.CancelJob;
import dev.muster.dvm.ControlMessages.InputError;
import dev.muster.dvm.ControlMessages.InputFailed;
import dev.muster.dvm.ControlMessages.InputRead;
import dev.muster.dvm.ControlMessages.JobAccepted;
import dev.muster.dvm.ControlMessages.JobHandedBack;
import dev.muster.dvm.ControlMessages.KeysTyped;
import dev.muster.dvm.ControlMessages.OfferJob;
import dev.muster.dvm.ControlMessages.OutputError;
import dev.muster.dvm.ControlMessages.OutputWritten;
import dev.muster.dvm.ControlMessages.SignalJob;
import dev.muster.dvm.ControlMessages.Tail;
import dev.muster.dvm.ControlMessages.TerminalLost;
import dev.muster.dvm.ControlMessages.TerminalResized;
import dev.muster.dvm.DvmFolder;
import dev.muster.dvm.JobResult;
import dev.muster.dvm.Submission;
import dev.muster.mca.Selector;
import dev.muster.mca.Settings;
import dev.muster.odls.Odls;
import dev.muster.odls.WrappingOdls;
import dev.muster.posix.Errno;
import dev.muster.posix.Libc;
import dev.muster.posix.io.LentInput;
import dev.muster.posix.signal.Signals;
import dev.muster.runtime.Frameworks;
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
import java.time.Duration;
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
    private final boolean attached;
    private final @Nullable LentInput input;
    private boolean inputLent;
    private boolean waitIsUnseen;
    private @Nullable Bytes report;
    private @Nullable JobOffer offer;
    private @Nullable Refusal whyHandedBack;

    ClientJob(DvmServer server, ClientSession session, long id, boolean attached, @Nullable LentInput input) {
        this.attached = attached;
        this.input = input;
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
            job.start(parser.apply(submission.arguments(), origin()));
        });
    }

    /** Starts the job, or hands it back. */
    void consider(OfferJob offered, RequestParser parser) {
        if (offered.minimal()) {
            terminal.formatNotices();
        }
        JobOffer considered = new JobOffer(server, session.client(), offered);
        offer = considered;
        loop.execute(() -> {
            server.admit();
            try {
                job.start(considered.read(parser, origin()));
            } catch (Refusal e) {
                refused(e);
                throw e;
            }
        });
    }

    private JobOrigin origin() {
        return new JobOrigin(
                session.client().caller(attached, input != null),
                session.client().environment(),
                server.invocation()::catalog,
                server.standingSettings(),
                server::configure);
    }

    @Override
    public void refused(Refusal why) {
        if (offer != null) {
            whyHandedBack = why;
            terminal.close();
        }
    }

    /** Takes a message from the client. */
    void received(Record message) {
        switch (message) {
            case OutputWritten answer -> terminal.written(answer);
            case OutputError error -> terminal.written(failedWrite(error.errno()));
            case InputRead read -> terminal.input(read.data().bytes());
            case InputError error -> terminal.inputFailed(Errno.describe(error.errno()));
            case InputFailed failure -> terminal.inputFailed(failure.why().toString());
            case SignalJob signal -> {
                if (signal.number() == Signals.TERM) {
                    noteWait();
                }
                loop.execute(() -> job.signal(signal.number()));
            }
            case CancelJob _ -> interrupt(128 + Signals.TERM, "the job was cancelled");
            case KeysTyped _, TerminalResized _, TerminalLost _ -> terminal.fromTerminal(message);
            default -> throw new IllegalArgumentException(message.getClass().getName());
        }
    }

    private static OutputWritten failedWrite(int errno) {
        return new OutputWritten(
                errno == Errno.EPIPE ? OutputWritten.WriteOutcome.READER_LEFT : OutputWritten.WriteOutcome.FAILED,
                Errno.describe(errno));
    }

    /** Whether it has been launched, and does not wait for slots to restart in. */
    boolean isRunning() {
        return job.run()
                .filter(run -> run.started().isPresent() && !run.isWaiting())
                .isPresent();
    }

    /** A test runner's time limit ends a job with SIGTERM or SIGKILL. */
    private void noteWait() {
        if (waitIsUnseen) {
            waitIsUnseen = false;
            server.endedAfterWait(Duration.between(
                    submitted, job.run().flatMap(HeadJob::started).orElseGet(Instant::now)));
        }
    }

    void clientLeft() {
        noteWait();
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
        return terminal.input(() -> Optional.ofNullable(input).filter(_ -> inputLent));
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
        if (offer != null) {
            offer.check(order);
        }
        HeadJob run = server.head().submit(order, admission());
        if (offer != null) {
            session.connection().send(id, new JobAccepted());
            offer.warnings().forEach(terminal::say);
        }
        if (input != null && isSpawned(order)) {
            input.lendTo(order.request().conditions().job());
            inputLent = true;
        }
        return run;
    }

    /** A plug-in that starts the ranks by itself would give them the head's own input. */
    private static boolean isSpawned(JobOrder order) {
        try {
            Selector.Chosen<Odls> odls = order.selector().first(Frameworks.ODLS);
            return odls.name().equals("spawn") || odls.component() instanceof WrappingOdls;
        } catch (Refusal e) {
            // The launch says why, on the hosts that have ranks.
            return false;
        }
    }

    private Admission admission() {
        Environment variables = session.client().environment();
        Optional<String> enclosing = variables.text("MUSTER_JOB");
        // The DVM itself may have been started inside a rank.
        if (attached
                && enclosing.isPresent()
                && !enclosing.equals(server.invocation().environment().text("MUSTER_JOB"))
                && variables.text(DvmFolder.NAME_VARIABLE).equals(Optional.of(server.name()))) {
            return Admission.AT_ONCE;
        } else if (offer == null || !offer.isImplied()) {
            return Admission.IN_TURN;
        }
        terminal.leaveWaitOutOfTimeout();
        waitIsUnseen = true;
        return Admission.AS_PLAIN_RUN;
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
        if (input != null) {
            input.close();
        }
        session.finish(
                id,
                whyHandedBack == null
                        ? result(status, outputAbandoned)
                        : new JobHandedBack(new Tail(
                                whyHandedBack.getMessage().lines().findFirst().orElse(""))));
        server.dismiss();
    }

    private JobResult result(int status, boolean outputAbandoned) {
        List<String> hosts = job.run().map(HeadJob::hosts).orElse(List.of());
        return new JobResult(
                status, outputAbandoned, hosts, submitted, job.run().flatMap(HeadJob::started), Instant.now());
    }
}
