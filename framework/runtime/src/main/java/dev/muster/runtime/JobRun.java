package dev.muster.runtime;

import dev.muster.core.Loop;
import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.WireReader;
import dev.muster.errmgr.Failure;
import dev.muster.odls.RankSignal;
import dev.muster.ras.Host;
import dev.muster.runtime.placement.Destination;
import dev.muster.runtime.placement.NameService;
import dev.muster.runtime.placement.Occupancy;
import dev.muster.runtime.placement.Plan;
import dev.muster.runtime.preload.PreloadSource;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes one job through its life cycle. All calls come on the loop. */
public final class JobRun {
    public static final String OUTPUT_LOST = "had exited, but the last output may be lost with the daemon";

    private static final int TIMED_OUT = 124;
    private static final int CTRL_C = 130;
    private static final int BROKEN_PIPE = 141;
    /** The survivors' work is thrown away, so they get little time to end by themselves. */
    private static final Duration GRACE_BEFORE_RESTART = Duration.ofMillis(300);

    private static final Duration TIME_TO_SEND = Duration.ofMillis(20);

    private final Venue venue;
    private final Fleet fleet;
    private final JobContext context;
    private final Loop loop;
    private final Seats.Seat seat;
    private final Family.@Nullable Child child;
    private final boolean alone;
    private final JobRequest request;
    private final UserTerminal terminal;
    private final IntConsumer finished;
    private final Failures failures;
    private final Events events = new Events();
    private final Supervisor supervisor;
    private final Closing closing;
    private SavedState saved = SavedState.NONE;
    private final Mapping mapping;
    private final Launches launches;
    private final JobWatch watch;
    private final Stopwatch stopwatch;
    private @Nullable Recovery recovery;
    private @Nullable Admission admission;
    private @Nullable Family family;
    private @Nullable Instant started;
    private Loop.Timer deadline = Loop.Timer.NONE;
    private JobState state = JobState.PREPARING;

    /**
     * Chooses the errmgr, or refuses.
     *
     * @param offer the hosts, for a job that shares them with others
     * @param child its ties, if it is spawned
     */
    JobRun(
            Venue venue,
            JobContext given,
            JobRequest request,
            @Nullable Supplier<List<Host>> offer,
            Family.@Nullable Child child,
            UserTerminal terminal,
            IntConsumer finished) {
        this.venue = venue;
        this.fleet = venue.fleet;
        this.request = request;
        this.child = child;
        this.terminal = terminal;
        this.finished = finished;
        alone = offer == null;
        boolean survivable = child == null && given.survivesFailures();
        seat = venue.seats.newSeat();
        Containment containment =
                venue.lasting ? new Containment(venue.head.node().loop(), events::failed) : null;
        context = containment == null
                ? given
                : new JobContext(
                        new JobNode(given.node(), given.settings(), containment), given.selector(), given.settings());
        loop = context.node().loop();

        stopwatch = new Stopwatch(loop, request.timing());
        launches = new Launches(
                venue, context, request, terminal, new Launches.Standing(seat, survivable, child, containment), events);
        mapping = new Mapping(context, fleet, offer, () -> state.mayLaunch(), this::cannotStart);
        watch = new JobWatch(() -> state, this::isWaiting, launches, fleet.census);
        closing = new Closing(loop, () -> state, launches, terminal, this::on);
        supervisor = new Supervisor(loop, events, launches, terminal, request.maxRestarts(), survivable);
        failures = supervisor.failures;
        if (child == null) {
            supervisor.chooseErrmgr(context);
        }
    }

    /** Call it before {@link #start}. */
    public void useSnapshots(SavedState snapshots) {
        saved = snapshots;
    }

    public void start(NameService nameService) {
        venue.add(this);
        stopwatch.begin();
        if (terminal.isAttended()) {
            startClock();
        }
        PreloadSource preload = request.preload();
        if (preload == null) {
            place(nameService);
        } else {
            preload.check(
                    context.node(),
                    () -> mapping.guarded(() -> place(nameService)),
                    fault -> cannotStart(List.of(fault)));
        }
    }

    private void startClock() {
        if (request.timeout().isPositive()) {
            deadline = loop.after(request.timeout(), this::timedOut);
        }
    }

    private void place(NameService nameService) {
        mapping.begin(request.placement(), nameService);
        mapping.tellPhasesTo(phase -> {
            // Placing ranks again is part of a recovery.
            if (state == JobState.PREPARING) {
                stopwatch.ended(phase);
            }
        });
        if (alone) {
            watch.showProgress(loop, terminal);
            mapping.start(_ -> true, plan -> {
                if (plan.bindsRanks()) {
                    // Each daemon works this out again, but would find a fault only after others had started ranks.
                    mapping.bind(plan, Occupancy.NONE);
                }
                launch(plan);
            });
        } else {
            loop.post(() -> mapping.guarded(() -> admission()
                    .place(new Admission.Wish(
                            mapping.planner().programSizes(fleet.census::machineOf), null, "", this::launch))));
        }
    }

    private void launch(Plan plan) {
        if (!terminal.isAttended()) {
            startClock();
        }
        stopwatch.ended(Timing.Phase.PLACING);
        Ranges all = Ranges.below(plan.map().size());
        saved.restore(
                all,
                (origin, order) -> mapping.guarded(() -> {
                    if (!order.isEmpty()) {
                        stopwatch.ended(Timing.Phase.RESTORING);
                    }
                    launches.start(plan, all, saved.firstEpoch(), saved, order);
                    started = Instant.now();
                    on(JobState.Event.LAUNCHED);
                }));
    }

    /** Whether it is in the queue for slots. */
    public boolean isWaiting() {
        return admission != null && admission.isWaiting();
    }

    /** Runs its code from a task that is not its own. */
    void contained(Runnable step) {
        mapping.contained(step);
    }

    /** When its ranks were first launched. */
    public Optional<Instant> started() {
        return Optional.ofNullable(started);
    }

    /** Where they were last launched. */
    public List<String> hosts() {
        return started == null
                ? List.of()
                : launches.plan().hosts().stream().map(Destination::name).toList();
    }

    /**
     * Ends the job for a reason from outside. If that has happened before, the ranks get no more grace.
     *
     * @param why follows "muster: "
     */
    public void interrupt(int status, String why) {
        boolean again = closing.impatience.isRoused();
        closing.impatience.rouse(status == CTRL_C);
        children().forEach(job -> job.interrupt(status, ""));
        if (again) {
            saved.stopWaiting();
        }
        if (!again) {
            supervisor.note(new Failure(Failure.Kind.OTHER, status, Ranges.NONE, "", why, ""));
        }
        if (state == JobState.ENDING) {
            launches.end(again ? Duration.ZERO : request.conditions().grace(), false);
        }
        on(JobState.Event.ABORTED);
    }

    public void signal(RankSignal signal) {
        children().forEach(job -> job.signal(signal));
        if (signal == RankSignal.CONT && alone) {
            fleet.suspendHeartbeats(false);
        }
        if (state.hasRanks()) {
            launches.signal(signal, () -> {});
        }
    }

    /** Stops the ranks and the heartbeats until {@link RankSignal#CONT}, and then calls back. */
    public void stop(Runnable stopped) {
        if (alone) {
            fleet.suspendHeartbeats(true);
        }
        Countdown all = new Countdown(children().size() + 1, () -> loop.after(TIME_TO_SEND, stopped));
        children().forEach(job -> job.stop(all));
        if (state.hasRanks()) {
            launches.signal(RankSignal.STOP, all);
        } else {
            all.run();
        }
    }

    public void status(Consumer<JobStatus> asker) {
        watch.status(asker);
    }

    private void timedOut() {
        watch.standing(standing -> {
            if (!closing.impatience.isRoused()) {
                interrupt(TIMED_OUT, "the job ran out of time (--timeout)" + standing);
            }
        });
    }

    void lost(int daemon, Failure failure) {
        saved.lost(daemon);
        boolean finished = (state == JobState.ENDING || state == JobState.DRAINING) && !launches.anyRankRuns();
        Ranges victims = launches.lost(daemon);
        if (state == JobState.PREPARING) {
            if (alone) {
                cannotStart(List.of(failure));
            }
        } else if (!victims.isEmpty() || !fleet.isResilient()) {
            supervisor.failed(failure, victims);
            if (finished && !victims.isEmpty()) {
                supervisor.note(
                        new Failure(Failure.Kind.OTHER, failure.status(), victims, failure.host(), OUTPUT_LOST, ""));
            }
        } else {
            if (failures.explainsKills(failure)) {
                supervisor.note(failure);
            }
            if (state == JobState.RUNNING && alone) {
                terminal.say(failure.host() + ": the daemon was lost, and ran no rank; the job goes on");
            }
        }
        review();
    }

    private void cannotStart(List<Failure> reasons) {
        if (state.mayLaunch()) {
            reasons.forEach(supervisor::note);
            on(JobState.Event.ABORTED);
        }
    }

    /** Draws the conclusions from how the launches stand. */
    private void review() {
        launches.review();
        if (!children().isEmpty()) {
            return;
        }
        if (!launches.anyRankRuns() && !supervisor.isUndecided()) {
            on(JobState.Event.RANKS_EXITED);
        }
        if (launches.areRanksGone()) {
            on(JobState.Event.RANKS_GONE);
        }
        if (launches.isEmpty()) {
            on(JobState.Event.OUTPUT_ARRIVED);
            if (state == JobState.RECOVERING) {
                events.recovery().restartAll();
            }
        }
    }

    private List<JobRun> children() {
        return family == null ? List.of() : family.jobs();
    }

    private Family family() {
        if (child != null) {
            return child.family();
        }
        if (family == null) {
            family = new Family(request, saved.firstEpoch() > 0, events, terminal::say);
        }
        return family;
    }

    private Admission admission() {
        if (admission == null) {
            admission =
                    new Admission(venue, mapping, seat, venue.lasting && child == null ? terminal::sayWaiting : null);
            if (child != null && child.family().jobs().size() > 1) {
                admission.bePatient(loop);
            }
        }
        return admission;
    }

    private void on(JobState.Event event) {
        // Even if the state stays: the failure of a job's last rank has begun to end it already.
        if (event == JobState.Event.ABORTED && child != null) {
            child.failed(failures.exitStatus(), failures.text());
        }
        JobState next = state.after(event);
        if (next == state) {
            return;
        }
        if (state == JobState.PREPARING && alone) {
            terminal.showProgress("");
        }
        stopwatch.left(state);
        state = next;

        if (event == JobState.Event.ABORTED || event == JobState.Event.RESTART_WANTED) {
            children().forEach(job -> job.on(JobState.Event.ABORTED));
        }
        Duration grace = request.conditions().grace();
        switch (state) {
            case RECOVERING -> {
                launches.end(grace.compareTo(GRACE_BEFORE_RESTART) < 0 ? grace : GRACE_BEFORE_RESTART, true);
                loop.post(this::review);
            }
            case ENDING -> {
                // A launch whose ranks have all exited has begun to end by itself.
                if (event == JobState.Event.ABORTED) {
                    launches.end(grace, false);
                    loop.post(this::review);
                }
            }
            case CLOSING -> {
                seat.leave();
                saved.close(() -> closing.close(failures::exitStatus, alone ? fleet::close : loop::post));
            }
            case REPORTING -> closing.report(child == null ? stopwatch.before(failures.text()) : "");
            case DONE -> {
                deadline.cancel();
                finished.accept(failures.exitStatus());
                venue.remove(this);
            }
            default -> {}
        }
    }

    private final class Events implements Launch.Listener, Supervisor.Job, Family.Founder {
        @Override
        public void started(Namespace namespace) {
            stopwatch.ended(Timing.Phase.SPAWNING);
            if (child != null) {
                child.started(namespace);
            }
        }

        @Override
        public void connected() {
            stopwatch.ended(Timing.Phase.CONNECTING);
        }

        @Override
        public void errand(JobSpec asker, Errand errand, WireReader arguments, Errand.Reply reply) {
            if (errand != Errand.SPAWN) {
                venue.rendezvous().serve(asker.namespace().name(), errand, arguments, reply);
            } else if (state == JobState.RUNNING) {
                family().spawn(asker, arguments, reply, mapping.nameService());
            } else {
                reply.no("the job is ending");
            }
        }

        @Override
        public JobRun beget(JobRequest wanted, Family.Child ties) {
            return new JobRun(venue, context, wanted, mapping::hosts, ties, terminal, _ -> ties.ended());
        }

        @Override
        public void childFailed(Failure failure) {
            if (state != JobState.RECOVERING) {
                supervisor.note(failure);
                supervisor.abort();
            }
        }

        @Override
        public void shrank() {
            review();
        }

        @Override
        public void failed(Failure failure) {
            supervisor.failed(failure, failure.ranks());
            review();
        }

        @Override
        public void progressed() {
            review();
        }

        @Override
        public void readerLeft() {
            failures.add(new Failure(Failure.Kind.OTHER, BROKEN_PIPE, Ranges.NONE, "", "", ""), Ranges.NONE);
            supervisor.abort();
        }

        @Override
        public void failed(Refusal reason) {
            supervisor.note(Failure.of(reason, ""));
            supervisor.abort();
        }

        @Override
        public JobState state() {
            return state;
        }

        @Override
        public void on(JobState.Event event) {
            JobRun.this.on(event);
        }

        @Override
        public void review() {
            JobRun.this.review();
        }

        @Override
        public Recovery recovery() {
            if (recovery == null) {
                recovery = new Recovery(
                        fleet,
                        admission(),
                        launches,
                        failures,
                        saved,
                        terminal,
                        stopwatch,
                        () -> on(JobState.Event.LAUNCHED));
            }
            return recovery;
        }
    }
}
