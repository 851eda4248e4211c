package dev.muster.runtime.job;

import dev.muster.core.Loop;
import dev.muster.core.Ranges;
import dev.muster.errmgr.Failure;
import dev.muster.ras.SchedulerJob;
import dev.muster.runtime.JobLoop;
import dev.muster.runtime.JobNode;
import dev.muster.runtime.OtherFailure;
import dev.muster.runtime.Timing;
import dev.muster.runtime.counters.CounterPoll;
import dev.muster.runtime.counters.JobCounters;
import dev.muster.runtime.fleet.Fleet;
import dev.muster.runtime.history.JobHistory;
import dev.muster.runtime.launch.JobStatus;
import dev.muster.runtime.launch.TerminalStreams;
import dev.muster.runtime.placement.Destination;
import dev.muster.runtime.placement.Plan;
import dev.muster.runtime.protocol.SavePlan;
import dev.muster.runtime.stall.StallLimit;
import dev.muster.services.Services;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;

/** One job on the head, which it takes through {@link JobState}. All calls come on the loop. */
public final class HeadJob {
    static final int TIMED_OUT = 124;
    private static final int CTRL_C = 130;

    /** The survivors' work is thrown away, so they get little time to end by themselves. */
    private static final Duration GRACE_BEFORE_RESTART = Duration.ofMillis(300);

    /** After an internal error a job may never end in good order. */
    private static final Duration TIME_TO_END_AFTER_ERROR = Duration.ofSeconds(10);

    private final HeadResources head;
    private final JobOrder order;
    private final JobOwner owner;
    private final Supervisor supervisor;
    private final int firstEpoch;
    private final JobLoop loop;
    private final JobNode node;
    final JobPlacement placement;
    private final ActiveLaunches launches;
    private final Failures failures;
    private final Recovery recovery;
    private final StatusReporter reporter;
    private final JobCloser closer;
    private final JobSignals signals;
    private final Stopwatch stopwatch;
    private Optional<Instant> started = Optional.empty();
    private Loop.Timer deadline = Loop.Timer.NONE;
    private JobState state = JobState.PREPARING;

    HeadJob(HeadResources head, JobOrder order, JobOwner owner, Supervisor supervisor, int firstEpoch) {
        this.head = head;
        this.order = order;
        this.owner = owner;
        this.supervisor = supervisor;
        this.firstEpoch = firstEpoch;
        Fleet fleet = head.fleet();
        loop = new JobLoop(order.node(), this::broken);
        stopwatch = new Stopwatch(loop, order.request().timing());
        LaunchListener events = new LaunchListener(this, head, order, owner, supervisor, loop, stopwatch);
        node = new JobNode(order.node(), order.selector().settings(), loop);
        node.useStreams(
                owner.parent().isEmpty()
                        ? new TerminalStreams(order.terminal(), events)
                        : Services.of(supervisor.root().node).streams());
        placement = new JobPlacement(head, order, node, owner, supervisor, stopwatch, () -> state, this::abortFor);
        launches = new ActiveLaunches(head, order, node, owner, supervisor, placement.allocation, events);
        signals = new JobSignals(this, order.request(), loop, supervisor, launches, head.allocation());
        failures = new Failures(loop::nowNs);
        recovery = new Recovery(
                fleet.table(), placement, launches, failures, order.snapshots(), stopwatch, firstEpoch, events);
        reporter = new StatusReporter(() -> state, placement.placer, launches, fleet.table(), supervisor.hooks);
        closer = new JobCloser(
                loop, () -> state, () -> supervisor.hooks.holdUp(this), launches, order.terminal(), this::on);
    }

    /** Opens the job's errmgr and chooses its hooks, or refuses. The job starts on the next turn of the loop. */
    public static HeadJob submit(HeadResources head, JobOrder order, JobOwner owner) {
        Supervisor supervisor = new Supervisor(order);
        HeadJob job =
                new HeadJob(head, order, owner, supervisor, order.snapshots().firstEpoch());
        supervisor.open(job, job.node, order.selector());
        supervisor.hooks.open(head, job.node, order.selector());
        StallLimit stall = order.request().stall();
        if (stall != null) {
            supervisor.stalls = new StallWatch(supervisor, head.fleet().table(), job.loop, order.terminal(), stall);
        }
        job.start();
        return job;
    }

    void start() {
        loop.post(() -> placement.resume(() -> {
            stopwatch.begin();
            if (order.terminal().countsWaitInTimeout()) {
                startClock();
            }
            reporter.showProgress(loop, order.terminal());
            placement.placeFirst(node, order, this::launch);
        }));
    }

    /** Gives the job the whole of its {@code --timeout} from now on. */
    void startClock() {
        stopClock();
        if (order.request().timeout().isPositive()) {
            deadline = loop.after(order.request().timeout(), () -> reporter.standing(this::timedOut));
        }
    }

    void stopClock() {
        deadline.cancel();
    }

    private void timedOut(String standing) {
        if (!closer.isInterrupted()) {
            String why = "the job ran out of time (--timeout)" + standing;
            // The ranks run on while their stacks are taken, and whatever they do then must not decide the status.
            note(OtherFailure.withStatus(TIMED_OUT, why), Ranges.NONE);
            supervisor.forbidRecovery();
            stacks().describe(true, stacks -> {
                if (!stacks.isEmpty()) {
                    order.terminal().say(stacks);
                }
                if (!closer.isInterrupted()) {
                    interrupt(TIMED_OUT, why);
                }
            });
        }
    }

    private void launch(Plan plan, Optional<SavePlan> saving) {
        if (!order.terminal().countsWaitInTimeout()) {
            startClock();
        }
        stopwatch.ended(Timing.Phase.PLACING);
        supervisor.sized(this, plan.map().size());
        launches.start(plan, Ranges.below(plan.map().size()), firstEpoch, saving);
        started = Optional.of(Instant.now());
        on(JobState.Event.LAUNCHED);
    }

    void abortFor(List<Failure> reasons) {
        reasons.forEach(reason -> note(reason, Ranges.NONE));
        abort();
    }

    /** Whether it is in the queue for slots. */
    public boolean isWaiting() {
        return placement.placer.isWaiting();
    }

    /** When its ranks were first launched. */
    public Optional<Instant> started() {
        return started;
    }

    /** Where they were last launched. */
    public List<String> hosts() {
        return started.isEmpty()
                ? List.of()
                : launches.plan().hosts().stream().map(Destination::name).toList();
    }

    /** Says what has failed so far, for a caller that cannot wait for the job's own report. It may be empty. */
    public String failuresSoFar() {
        return supervisor.reportOf(this);
    }

    public void status(Consumer<JobStatus> asker) {
        reporter.status(asker);
    }

    /** Covers the jobs that it has spawned too. */
    public void counters(Consumer<JobCounters> asker) {
        if (!state.hasRanks() || launches.isEmpty()) {
            status(status -> asker.accept(new JobCounters(status.state(), status.waitsFor(), List.of())));
            return;
        }
        List<CounterPoll> polls = new ArrayList<>(launches.counterPolls());
        supervisor.spawned().forEach(job -> polls.addAll(job.launches.counterPolls()));
        String name = state.name().toLowerCase(Locale.ROOT);
        CounterPoll.askAll(polls, nodes -> asker.accept(new JobCounters(name, supervisor.hooks.awaited(), nodes)));
    }

    /**
     * Ends the job for a reason from outside. If that has happened before, the ranks get no more grace.
     *
     * @param why follows "muster: "
     */
    public void interrupt(int status, String why) {
        loop.execute(() -> {
            boolean again = closer.isInterrupted();
            if (again && signals.repeatsTermination(status)) {
                return;
            }
            closer.interrupt(status == CTRL_C);
            supervisor.hooks.interrupted(this, status);
            if (again) {
                order.snapshots().stopWaiting();
            } else if (!failures.has(OtherFailure.withStatus(status, why))) {
                note(OtherFailure.withStatus(status, why), Ranges.NONE);
            }
            supervisor.dependentsOf(this).forEach(job -> job.interrupt(status, ""));
            if (state == JobState.ENDING) {
                launches.end(again ? Duration.ZERO : grace(), false);
            }
            abort();
        });
    }

    public boolean isInterrupted() {
        return closer.isInterrupted();
    }

    public Optional<SchedulerJob> scheduler() {
        return head.allocation().scheduler();
    }

    public StackReporter stacks() {
        return new StackReporter(supervisor, node, order);
    }

    /** It is 1 for a submitted job, and higher for those that are spawned. */
    int number() {
        return owner.number();
    }

    public JobSignals signals() {
        return signals;
    }

    /** Tells the job, and those that it has spawned, that daemons are lost. */
    public void lost(List<Integer> daemons, Failure failure) {
        loop.execute(() -> {
            JobHistory history = order.history();
            if (history != null) {
                history.lost(daemons);
            }
            List<HeadJob> jobs = new ArrayList<>(List.of(this));
            jobs.addAll(supervisor.spawned());
            List<HeadJob> harmed = new ArrayList<>(jobs);
            harmed.removeIf(job -> !job.noteLoss(daemons, failure));
            if (harmed.isEmpty() && isRunning()) {
                owner.idleDaemonLost(failure.host());
            }
            supervisor.failed(harmed, failure);
            jobs.reversed().forEach(HeadJob::review);
            supervisor.hooks.lost(daemons);
        });
    }

    /** Returns whether the errmgr must decide what follows. */
    private boolean noteLoss(List<Integer> daemons, Failure failure) {
        daemons.forEach(order.snapshots()::lost);
        boolean exited = (state == JobState.ENDING || state == JobState.DRAINING) && !launches.anyRankRuns();
        Ranges victims = launches.lost(daemons);
        if (!victims.isEmpty() || failures.explainsKills(failure)) {
            note(failure, victims);
        }
        if (exited && !victims.isEmpty()) {
            String what = "had exited, but the last output may be lost with the daemon";
            note(new Failure(Failure.Kind.OTHER, failure.status(), victims, failure.host(), what, ""), Ranges.NONE);
        }
        return !victims.isEmpty() && isRunning();
    }

    /** Returns whether the failure is news. */
    boolean note(Failure failure, Ranges cost) {
        boolean news = failures.add(failure, cost);
        if (news) {
            launches.report(events -> events.failed(failure));
        }
        return news;
    }

    /** Notes a failure that decides the exit status, whatever has come before. */
    void noteFirst(Failure failure) {
        failures.addFirst(failure);
        launches.report(events -> events.failed(failure));
    }

    /** The job's own code has thrown, which decides its exit status. */
    private void broken(String why) {
        if (state.hasRanks() || state == JobState.PREPARING) {
            order.node().loop().after(grace().plus(TIME_TO_END_AFTER_ERROR), this::finishNow);
            loop.post(this::abort);
        } else {
            order.node().loop().post(this::finishNow);
        }
        failures.addFirst(OtherFailure.of(why));
    }

    private void finishNow() {
        if (state != JobState.DONE) {
            supervisor.hooks.runEpilogs(this, () -> {
                placement.allocation.release();
                order.snapshots().stopWaiting();
                order.snapshots().close(() -> {});
                state = JobState.REPORTING;
                closer.report(supervisor.reportOf(this));
            });
        }
    }

    /** Draws the conclusions from how the launches stand. */
    void review() {
        launches.review();
        recovery.review();
        if (supervisor.stalls != null) {
            supervisor.stalls.review();
        }
        if (!supervisor.dependentsOf(this).isEmpty()) {
            return;
        }
        if (!launches.anyRankRuns() && !(supervisor.survivesFailures() && failures.anyUndecided())) {
            on(JobState.Event.RANKS_EXITED);
        }
        if (launches.areRanksGone()) {
            on(JobState.Event.RANKS_GONE);
        }
        if (launches.isEmpty()) {
            on(JobState.Event.OUTPUT_ARRIVED);
            if (state == JobState.RECOVERING) {
                placement.resume(recovery::restartAll);
            }
        }
    }

    void on(JobState.Event event) {
        JobState before = state;
        state = before.after(event);
        // The state may stay, if the failure of the job's last rank has begun to end it already.
        if (event == JobState.Event.ABORTED) {
            owner.aborted();
        }
        if (state == before) {
            return;
        }
        if (before == JobState.PREPARING) {
            order.terminal().showProgress("");
        }
        stopwatch.left(before);
        switch (state) {
            case RECOVERING -> endRanks(grace().compareTo(GRACE_BEFORE_RESTART) < 0 ? grace() : GRACE_BEFORE_RESTART);
            case ENDING -> {
                // A launch whose ranks have all exited has begun to end by itself.
                if (event == JobState.Event.ABORTED) {
                    endRanks(grace());
                }
            }
            case CLOSING -> order.snapshots().close(() -> supervisor.hooks.runEpilogs(this, this::close));
            case REPORTING -> closer.report(stopwatch.before(supervisor.reportOf(this)));
            case DONE -> {
                if (supervisor.stalls != null && equals(supervisor.root())) {
                    supervisor.stalls.close();
                }
                stopClock();
                launches.close();
                node.removeFiles();
                owner.finished(supervisor.exitStatusOf(this));
            }
            default -> {}
        }
    }

    private void close() {
        // Not sooner, or a host that is being drained would leave with saves that are not stored yet.
        placement.allocation.release();
        closer.close(() -> supervisor.exitStatusOf(this), owner::release);
    }

    private void endRanks(Duration grace) {
        recovery.dropRestarts();
        supervisor.dependentsOf(this).forEach(HeadJob::abort);
        // A spawned job may be ended for a restart of its parent.
        launches.end(grace, supervisor.endsRanksForRestart());
        loop.post(this::review);
    }

    private Duration grace() {
        return signals.grace();
    }

    void abort() {
        on(JobState.Event.ABORTED);
    }

    /** For another job's task, which must not take the blame if this throws. */
    void reviewInOwnTask() {
        loop.execute(this::review);
    }

    void abortSoon() {
        loop.post(this::abort);
    }

    void restartAll() {
        on(JobState.Event.RESTART_WANTED);
    }

    JobState state() {
        return state;
    }

    boolean isRunning() {
        return state == JobState.RUNNING;
    }

    boolean anyRankRuns() {
        return launches.anyRankRuns();
    }

    /** Whether it goes on from a snapshot of an earlier run. */
    boolean isResumed() {
        return firstEpoch > 0;
    }

    /** Gives what {@link StatusReporter#standing} does. */
    void standing(Consumer<String> asker) {
        reporter.standing(asker);
    }

    ActiveLaunches launches() {
        return launches;
    }

    Failures failures() {
        return failures;
    }

    Recovery recovery() {
        return recovery;
    }
}
