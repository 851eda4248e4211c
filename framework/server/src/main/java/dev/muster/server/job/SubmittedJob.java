package dev.muster.server.job;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.mca.Selector;
import dev.muster.odls.RankSignal;
import dev.muster.posix.signal.Signals;
import dev.muster.runtime.Countdown;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.UserInput;
import dev.muster.runtime.history.JobHistory;
import dev.muster.runtime.history.ReportOptions;
import dev.muster.runtime.job.HeadJob;
import dev.muster.runtime.job.JobOrder;
import dev.muster.runtime.job.TimeLimitOptions;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.snapshots.JobSnapshots;
import dev.muster.runtime.snapshots.SavedJob;
import dev.muster.server.node.Invocation;
import dev.muster.server.node.StoredInput;
import dev.muster.server.report.ReportFile;
import dev.muster.sstore.Snapshot;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The one way in which a job reaches a head, whether it is run or restarted, and typed in this process or in a DVM's
 * client. It opens the job's snapshots, submits the job, and passes on control requests and signals.
 */
public final class SubmittedJob {
    /** Many programs answer a scheduler's warning signal by saving and exiting with 0, though their work is not done. */
    private static final Duration TIME_TO_ANSWER_SIGNAL = Duration.ofMinutes(10);

    /** Others do so when they are asked for a snapshot. */
    private static final Duration TIME_TO_EXIT_AFTER_SAVE = Duration.ofMinutes(1);

    private final Invocation invocation;
    private final JobClient client;
    private final ControlSocketQuota controls;

    private @Nullable JobSnapshotFolder snapshots;
    private @Nullable HeadJob run;
    private @Nullable ControlSocket control;
    private ParsedJob.@Nullable Hint hint;
    private @Nullable SaveBeforeEnd lastSave;
    private @Nullable ReportFile reportFile;
    private boolean writingReport;
    private List<Integer> forwarded = List.of();

    /** Whether a failure of a rank ends the job, so that ranks which a forwarded signal ends are not started again. */
    private boolean endsAtFailure;

    /** The signal that would have ended the job, and was forwarded instead, or 0. */
    private int forwardedEnd;

    /** When a signal that asks something of the ranks was last passed on to them. */
    private OptionalLong signalledNs = OptionalLong.empty();

    /** The status if the ranks exit with 0 and may not have finished. A sweep would never run a job with 0 again. */
    private int unfinishedStatus;

    private boolean stopWanted;
    private boolean stopped;
    private boolean abandoned;
    private String whyAbandoned = "";
    private boolean finished;

    public SubmittedJob(Invocation invocation, JobClient client, ControlSocketQuota controls) {
        this.invocation = invocation;
        this.client = client;
        this.controls = controls;
    }

    /** A job that is refused says why, and finishes like any other. */
    public void start(ParsedJob parsed) {
        hint = parsed.hint();
        if (parsed.folder() == null) {
            submit(parsed, Optional.empty());
        } else {
            snapshots = new JobSnapshotFolder(invocation.loop(), parsed.folder(), client);
            snapshots.open(client::node, first -> submit(parsed, first), done -> abandon(0, done), this::fail);
        }
    }

    private void submit(ParsedJob parsed, Optional<Snapshot> first) {
        if (abandoned) {
            return;
        }
        try {
            ParsedJob.ReadyJob job = parsed.resolver().apply(first);
            ReportOptions report = job.request().report();
            if (report == null) {
                submit(job, first);
            } else {
                client.claimReport(report.file());
                reportFile = new ReportFile(invocation.loop(), job.request(), report);
                reportFile.create(() -> submit(job, first), this::fail);
            }
        } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
            notSubmitted(e);
        }
    }

    private void submit(ParsedJob.ReadyJob job, Optional<Snapshot> first) {
        if (abandoned) {
            return;
        }
        try {
            JobHistory history = reportFile == null ? null : reportFile.history();
            TimeLimitOptions timeLimit = job.request().timeLimit();
            if (timeLimit.wantsStop()) {
                TimeLimitedJob.check(
                        timeLimit, snapshots != null, client.dvmName().isPresent());
            }
            Node node = client.node(job.configuration().settings());
            Selector selector = job.configuration().selector(node);
            Map<String, List<Bytes>> description = new LinkedHashMap<>(job.description());
            UserInput input = client.input()
                    .map(given -> snapshots == null ? given : inputOfSavedJob(given, job, first, description))
                    .orElse((taker, _) -> invocation.loop().post(() -> taker.accept(Bytes.EMPTY)));
            SavedJob saved = snapshots == null
                    ? null
                    : snapshots.use(node, selector, description, job.checkpointPeriod(), first);
            HeadJob submitted = client.submit(new JobOrder(
                    node,
                    selector,
                    job.request(),
                    saved == null ? JobSnapshots.NONE : saved,
                    client.terminal(),
                    input,
                    job.configuration()::checkLocks,
                    this::ended,
                    history));
            run = submitted;
            submitted
                    .signals()
                    .onSchedulerSignal(() ->
                            signalledNs = OptionalLong.of(invocation.loop().nowNs()));
            forwarded = job.request().forwardedSignals();
            if (snapshots != null
                    && snapshots.resumes()
                    && job.request().layout().batchLine().isPresent()) {
                unfinishedStatus = SaveBeforeEnd.OUT_OF_TIME;
            }
            endsAtFailure = List.of("", "abort").contains(selector.settings().get(Frameworks.ERRMGR.selection()));
            if (saved != null) {
                saved.noteSnapshotsIn(history);
                saved.onFailure(refusal -> submitted.interrupt(Refusal.EXIT_STATUS, refusal.getMessage()));
                String restart = requireNonNull(snapshots).restartCommand();
                lastSave = new TimeLimitedJob(submitted, saved, restart, client.terminal()::say)
                        .watch(node.loop(), timeLimit)
                        .orElse(null);
            }
            control = new ControlSocket(invocation, submitted, job.request(), snapshots, client.pid());
            controls.add(control);

        } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
            notSubmitted(e);
        }
    }

    private void notSubmitted(Throwable problem) {
        if (run == null && problem instanceof Refusal refusal) {
            client.refused(refusal);
        }
        fail(problem);
    }

    /** Returns the job's input, and notes in its description what that is. Or refuses. */
    private UserInput inputOfSavedJob(
            UserInput given, ParsedJob.ReadyJob job, Optional<Snapshot> first, Map<String, List<Bytes>> description) {
        if (job.request().terminalRank() != LaunchSpec.NO_RANK && job.input().isPresent()) {
            throw new Refusal(
                    "the job read its standard input from " + job.input().get().path() + ", which --tty would replace",
                    "Restart it without --tty.");
        }
        if (job.request().inputRank() == LaunchSpec.NO_RANK) {
            return given;
        }
        if (job.input().isEmpty()) {
            StoredInput.describe(
                    invocation.loop(),
                    client.pid(),
                    first.map(Snapshot::job).orElse(Map.of()),
                    description,
                    client.terminal()::say);
            return given;
        }
        StoredInput file = job.input().get();
        UserInput again = file.open(invocation.loop());
        file.addTo(description);
        client.terminal().say("reading standard input from " + file.path() + " again");
        return again;
    }

    /** Does what {@code muster run} does at the signal. */
    public void signal(int signal) {
        if (signal != Signals.TSTP && signal != Signals.CONT) {
            signalledNs = OptionalLong.of(invocation.loop().nowNs());
        }
        if (finished || (forwarded.contains(signal) && forward(signal))) {
            return;
        }
        switch (signal) {
            case Signals.URG -> {}
            case Signals.USR1 -> run().ifPresent(job -> job.signals().send(RankSignal.USR1));
            case Signals.USR2 -> run().ifPresent(job -> job.signals().send(RankSignal.USR2));
            case Signals.TSTP -> stop();
            case Signals.CONT -> resume();
            default -> interrupt(128 + signal, "the job was ended by " + Signals.name(signal));
        }
    }

    /** Returns whether that is all there is to do. */
    private boolean forward(int signal) {
        if (signal != Signals.INT && signal != Signals.TERM && signal != Signals.HUP) {
            run().ifPresent(job -> job.signals().forward(signal));
            return true;
        }
        if (run == null || forwardedEnd != 0 || !endsAtFailure) {
            return false;
        }
        resume();
        if (!run.signals().forward(signal)) {
            return false;
        }
        forwardedEnd = signal;
        client.terminal().say(Signals.name(signal) + " was forwarded to the ranks; a second one ends the job");
        return true;
    }

    private void stop() {
        stopWanted = true;
        if (run == null) {
            client.suspend();
            return;
        }
        client.suspending(true);
        run.signals().stop(() -> {
            stopped = true;
            // A script that runs Muster stops at once, so "fg" can come while the ranks are still being stopped.
            if (stopWanted && !finished) {
                client.suspend();
            } else {
                resume();
            }
        });
    }

    private void resume() {
        stopWanted = false;
        if (stopped) {
            stopped = false;
            client.suspending(false);
            requireNonNull(run).signals().send(RankSignal.CONT);
        }
    }

    /** Ends the job, whether it runs, waits for its turn, or is still opening its snapshots. */
    public void interrupt(int status, String why) {
        if (run == null) {
            abandon(status, why);
        } else if (!finished) {
            resume();
            run.interrupt(status, why);
        }
    }

    /** Ends the job for a refusal or an internal error. */
    void fail(Throwable problem) {
        abandon(Refusal.EXIT_STATUS, invocation.explain(problem));
    }

    /** The job has not started or is in no known state, so its result does not wait for the head. */
    public void abandon(int status, String why) {
        if (abandoned || finished) {
            return;
        }
        abandoned = true;
        HeadJob job = run;
        String earlier = job == null ? "" : job.failuresSoFar();
        whyAbandoned = earlier.isEmpty() ? why : why + "\n" + earlier;
        client.terminal().say(whyAbandoned);
        if (job == null) {
            ended(status);
        } else {
            finish(status);
            job.interrupt(status, why);
        }
    }

    /** The result waits for the folder's lock, so that the next command finds the folder free. */
    private void ended(int status) {
        if (status == Refusal.EXIT_STATUS && hint != null && run != null && !finished) {
            hint.about(run.failuresSoFar()).ifPresent(client.terminal()::say);
        }
        if (snapshots == null) {
            finish(status);
        } else {
            JobSnapshotFolder folder = snapshots;
            folder.close(new Countdown(1, () -> unlocked(folder, status)));
        }
    }

    private void unlocked(JobSnapshotFolder folder, int own) {
        int status = lastSave == null ? own : lastSave.statusOf(own, folder.endedOnRequest(TIME_TO_EXIT_AFTER_SAVE));
        if (status != own) {
            client.terminal().whenWritten(() -> finish(status));
        } else if (status != 0 || forwardedEnd != 0 || abandoned) {
            finish(status);
        } else if (signalledNs.isPresent()
                && invocation.loop().nowNs() - signalledNs.getAsLong() < TIME_TO_ANSWER_SIGNAL.toNanos()) {
            folder.leaveUnfinished("the ranks exited soon after a signal");
            client.terminal().whenWritten(() -> finish(unfinishedStatus));
        } else if (folder.endedOnRequest(TIME_TO_EXIT_AFTER_SAVE)) {
            folder.leaveUnfinished("the ranks exited soon after their first request to save");
            client.terminal().whenWritten(() -> finish(unfinishedStatus));
        } else {
            folder.noteFinish(() -> client.terminal().whenWritten(() -> finish(status)));
        }
    }

    private void finish(int status) {
        if (reportFile == null) {
            leave(status);
        } else if (!writingReport) {
            writingReport = true;
            reportFile.write(
                    forwardedEnd == 0 ? status : 128 + forwardedEnd,
                    abandoned || run == null ? whyAbandoned : run.failuresSoFar(),
                    client.terminal(),
                    () -> leave(status),
                    () -> leave(status == 0 ? Refusal.EXIT_STATUS : status));
        }
    }

    private void leave(int status) {
        SaveBeforeEnd watch = lastSave;
        if (watch != null) {
            // A job that is queued again may be killed at once, so this comes last.
            watch.finish(status, () -> client.terminal().whenWritten(() -> report(status)), () -> report(status));
        } else {
            report(status);
        }
    }

    private void report(int status) {
        if (!finished) {
            finished = true;
            client.finished(forwardedEnd == 0 ? status : 128 + forwardedEnd, abandoned);
        }
    }

    /** Empty until the head has the job. */
    public Optional<HeadJob> run() {
        return Optional.ofNullable(run);
    }

    /** For a head that outlives the job. */
    public void closeControlSocket() {
        if (control != null) {
            controls.remove(control);
        }
    }
}
