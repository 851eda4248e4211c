package dev.muster.runtime.job;

import dev.muster.core.Loop;
import dev.muster.core.Ranges;
import dev.muster.core.protocol.RecordCodec;
import dev.muster.errmgr.Failure;
import dev.muster.runtime.Countdown;
import dev.muster.runtime.UserTerminal;
import dev.muster.runtime.fleet.DaemonTable;
import dev.muster.runtime.launch.LaunchMonitor;
import dev.muster.runtime.stall.StallLimit;
import dev.muster.runtime.stall.StallMessages.Activity;
import dev.muster.runtime.stall.StallMessages.ReportActivity;
import dev.muster.runtime.stall.StallTimer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes a stall of a job, or of those that it has spawned, a failure. The errmgr hears of it when the ranks have been ended, so
 * that each of its orders means what it does for any other failed rank.
 */
final class StallWatch implements StallTimer.Job {
    private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(2);

    /** An errmgr may be older than this kind of failure, and pass it over. */
    private static final Duration TIME_TO_DECIDE = Duration.ofMinutes(2);

    private static final int MAX_JOBS_DESCRIBED = 10;

    /** A stall whose ranks are being ended. */
    private record Ending(Failure failure, List<LaunchMonitor> launches) {}

    private final HeadJob root;
    private final Supervisor supervisor;
    private final DaemonTable table;
    private final Loop loop;
    private final UserTerminal terminal;
    private final StallLimit limit;
    private final StallTimer timer;
    private Loop.Timer decision = Loop.Timer.NONE;
    private @Nullable Ending ending;
    private boolean suspended;

    StallWatch(Supervisor supervisor, DaemonTable table, Loop loop, UserTerminal terminal, StallLimit limit) {
        this.root = supervisor.root();
        this.supervisor = supervisor;
        this.table = table;
        this.loop = loop;
        this.terminal = terminal;
        this.limit = limit;
        timer = new StallTimer(loop, limit.timeout(), this);
    }

    /** Output has been written, or a launch has begun or ended. */
    void sawLife() {
        timer.sawLife();
    }

    /** Brackets the time under Ctrl-Z. */
    void suspend(boolean underWay) {
        suspended = underWay;
        timer.sawLife();
    }

    boolean isEndingRanks() {
        return ending != null;
    }

    void close() {
        timer.close();
        decision.cancel();
    }

    private List<HeadJob> jobs() {
        List<HeadJob> jobs = new ArrayList<>(List.of(root));
        jobs.addAll(supervisor.spawned());
        return jobs;
    }

    @Override
    public boolean isHeldUp() {
        return suspended
                || ending != null
                || !root.isRunning()
                || jobs().stream().noneMatch(HeadJob::anyRankRuns)
                || jobs().stream().anyMatch(StallWatch::waitsForMuster);
    }

    /** Whether it is still to be launched, has ranks that may be restarted, or has output that nobody has taken yet. */
    private static boolean waitsForMuster(HeadJob job) {
        return job.state() == JobState.PREPARING
                || (job.isRunning() && job.failures().anyUndecided())
                || job.launches().hasUnwrittenOutput();
    }

    @Override
    public void ask(ReportActivity question, Consumer<Activity> answer) {
        List<LaunchMonitor> launches =
                jobs().stream().flatMap(job -> job.launches().live().stream()).toList();
        List<Activity> known = new ArrayList<>();
        Countdown all = new Countdown(
                launches.size() + 1,
                () -> answer.accept(known.stream().reduce(new Activity(limit.timeout(), true), Activity::and)));
        for (LaunchMonitor launch : launches) {
            launch.ask(question, TIME_TO_ANSWER, results -> {
                results.values().forEach(result -> known.add(RecordCodec.decode(Activity.class, result)));
                known.add(new Activity(
                        limit.timeout(),
                        Arrays.stream(launch.spec().daemons().toArray())
                                .allMatch(daemon -> results.containsKey(daemon) || table.isLost(daemon))));
                all.run();
            });
        }
        all.run();
    }

    @Override
    public void describe(Consumer<String> asker) {
        List<HeadJob> shown = jobs().stream()
                .filter(HeadJob::anyRankRuns)
                .limit(MAX_JOBS_DESCRIBED)
                .toList();
        String[] parts = new String[shown.size()];
        Countdown all = new Countdown(
                shown.size() + 1,
                () -> root.stacks()
                        .describe(
                                false,
                                stacks -> asker.accept(
                                        String.join("", parts) + (stacks.isEmpty() ? "" : "\n" + stacks))));
        for (int i = 0; i < parts.length; i++) {
            int place = i;
            HeadJob job = shown.get(i);
            String heading = job.equals(root) ? "" : "\n" + supervisor.labelOf(job) + "no sign of life";
            job.standing(standing -> {
                parts[place] = heading + standing;
                all.run();
            });
        }
        all.run();
    }

    @Override
    public void stalled(String description) {
        terminal.say("the job has shown no sign of life for " + limit.named() + description);
        List<HeadJob> spawned = supervisor.spawned();
        // Only the ranks that spawned a job can bring it back, and they may have exited.
        Ranges cost = spawned.isEmpty()
                ? root.launches().running()
                : Ranges.below(root.launches().plan().map().size());
        String what = cost.named("rank") + (spawned.isEmpty() ? "" : " and the spawned jobs")
                + " stalled: no output, save or touched file for " + limit.named();
        Failure failure = new Failure(Failure.Kind.STALLED, HeadJob.TIMED_OUT, Ranges.NONE, "", what, "");
        root.note(failure, cost);
        if (supervisor.survivesFailures()) {
            ending = new Ending(failure, root.launches().live());
            root.launches().end(root.signals().grace(), supervisor.restartsRanks());
            spawned.forEach(HeadJob::abort);
        } else {
            supervisor.failed(List.of(root), failure);
            root.abort();
        }
    }

    /** Call it when a launch or a spawned job may be over. */
    void review() {
        Ending over = ending;
        if (over != null
                && supervisor.spawned().isEmpty()
                && over.launches.stream().allMatch(LaunchMonitor::isOver)) {
            ending = null;
            loop.post(() -> tellErrmgr(over.failure));
        }
    }

    private void tellErrmgr(Failure failure) {
        // A failure that came meanwhile may have led to a restart already.
        if (awaitsDecision()) {
            decision.cancel();
            decision = loop.after(TIME_TO_DECIDE, () -> {
                if (ending == null && awaitsDecision()) {
                    terminal.say("the errmgr has not decided what follows the stall, so the job ends");
                    root.abort();
                }
            });
            supervisor.failed(List.of(root), failure);
        }
    }

    private boolean awaitsDecision() {
        return root.isRunning() && root.failures().anyStalled(root.recovery().awaitingErrmgr());
    }
}
