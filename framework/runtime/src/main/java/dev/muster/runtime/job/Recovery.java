package dev.muster.runtime.job;

import dev.muster.core.Ranges;
import dev.muster.runtime.Timing;
import dev.muster.runtime.fleet.DaemonTable;
import dev.muster.runtime.placement.Destination;
import dev.muster.runtime.placement.Plan;
import dev.muster.runtime.placement.Relocation;
import dev.muster.runtime.protocol.SavePlan;
import dev.muster.runtime.snapshots.JobSnapshots;
import dev.muster.runtime.summary.HostNames;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Lets a job go on after a failure: without some ranks, or with some or all started again, one restart at a time. */
final class Recovery {
    /** The job that recovers. */
    interface Listener {
        void announce(String recovery);

        /** Says in one line what a restart of all ranks makes good. */
        String takeHeadline();

        /** Ranks have been started again. */
        void relaunched();

        /** Ranks have been given up. */
        void review();
    }

    private record Restart(Ranges ranks, boolean elsewhere) {}

    private final DaemonTable table;
    private final JobPlacement placement;
    private final ActiveLaunches launches;
    private final Failures failures;
    private final JobSnapshots snapshots;
    private final Stopwatch stopwatch;
    private final Listener listener;
    /** The first is under way. */
    private final Deque<Restart> restarts = new ArrayDeque<>();

    private final Map<Integer, Integer> epochs = new HashMap<>();
    private int commonEpoch;
    /** Rises when the restarts of single ranks are dropped, so that the one under way can tell. */
    private int generation;

    private boolean awaitsOutput;
    private boolean restartingAll;

    Recovery(
            DaemonTable table,
            JobPlacement placement,
            ActiveLaunches launches,
            Failures failures,
            JobSnapshots snapshots,
            Stopwatch stopwatch,
            int firstEpoch,
            Listener listener) {
        this.table = table;
        this.placement = placement;
        this.launches = launches;
        this.failures = failures;
        this.snapshots = snapshots;
        this.stopwatch = stopwatch;
        this.listener = listener;
        commonEpoch = firstEpoch;
    }

    /** {@code survivors} is whether any rank runs, in this job or in one that has the same errmgr. */
    void giveUp(Ranges wanted, boolean survivors, boolean toExcuse) {
        Ranges ranks = open(wanted, failures.undecided());
        // Ranks that were ended for a stall have not done their work, whatever the errmgr thinks of them.
        boolean excused = toExcuse && !failures.anyStalled(ranks);
        if (!ranks.isEmpty()) {
            String why = failures.headline(ranks);
            failures.giveUp(ranks);
            if (launches.anyRankRuns() || (survivors && excused)) {
                listener.announce(why + "; the job goes on without " + ranks.named("rank"));
            }
            if (survivors) {
                if (excused) {
                    launches.vacate(ranks);
                }
                tellLost(ranks, why);
                if (excused) {
                    failures.mend(ranks);
                }
            }
            listener.review();
        }
    }

    private void tellLost(Ranges ranks, String why) {
        launches.tellLost(ranks, why);
        failures.forEachCause(ranks, launches::notifyLoss);
    }

    void restart(Ranges wanted, boolean elsewhere) {
        Ranges ranks = open(wanted, failures.failedRanks());
        if (!ranks.isEmpty()) {
            failures.markUndecided(ranks);
            restarts.add(new Restart(ranks, elsewhere));
            if (restarts.size() == 1) {
                stopwatch.ended(Timing.Phase.RUNNING);
                placement.resume(this::restartNext);
            }
        }
    }

    /** The failed ranks for which the errmgr has given no order yet. */
    Ranges awaitingErrmgr() {
        return open(failures.undecided(), failures.undecided());
    }

    /** An errmgr may decide late, when a rank runs again already or is about to. */
    private Ranges open(Ranges wanted, Ranges failed) {
        Ranges ranks = wanted.without(wanted.without(failed));
        for (Restart restart : restarts) {
            ranks = ranks.without(restart.ranks);
        }
        return ranks;
    }

    /** Drops the restarts of single ranks, since all are about to start again. */
    void dropRestarts() {
        generation++;
        restarts.clear();
        awaitsOutput = false;
        placement.placer.cancel();
    }

    /** Call it when nothing is left of the ranks. Until they run again, further calls change nothing. */
    void restartAll() {
        if (restartingAll) {
            return;
        }
        restartingAll = true;
        Ranges all = Ranges.below(launches.plan().map().size());
        launches.requireInputFor(all);
        snapshots.restore(
                all,
                start -> placement.placeAgain(launches.plan().programSizes(), plan -> {
                    commonEpoch = 1 + epochs.values().stream().reduce(commonEpoch, Math::max);
                    epochs.clear();
                    announce(all, listener.takeHeadline(), "the job" + placement.sizeNote(plan), start, plan.hosts());
                    launches.start(plan, Ranges.below(plan.map().size()), commonEpoch, start);
                    restartingAll = false;
                    relaunched();
                }));
    }

    /** Call it when output has ended, or a daemon is lost. */
    void review() {
        if (awaitsOutput) {
            placement.resume(this::restartNext);
        }
    }

    private void restartNext() {
        Restart restart = restarts.element();
        // A rank's output must follow that of its earlier epochs.
        awaitsOutput = launches.awaitsOutputOf(restart.ranks);
        if (awaitsOutput) {
            return;
        }
        int begunIn = generation;
        launches.requireInputFor(restart.ranks);
        snapshots.restore(restart.ranks, start -> {
            if (generation != begunIn) {
                return;
            }
            Relocation relocation =
                    new Relocation(launches.plan(), restart.ranks, restart.elsewhere, table::isUp, table::machineOf);
            placement.placer.placeSomeAgain(
                    launches.plan().programSizes(),
                    planner -> relocation.choose(planner, launches.running().union(failures.undecided())),
                    chosen -> {
                        Ranges ranks = restart.ranks;
                        String headline = failures.headline(ranks);
                        tellLost(ranks, headline);
                        announce(ranks, headline, ranks.named("rank"), start, chosen.hosts());
                        startInNextEpochs(relocation.apply(chosen), ranks, start);
                        restarts.remove();
                        relaunched();
                        if (!restarts.isEmpty()) {
                            restartNext();
                        }
                    });
        });
    }

    private void startInNextEpochs(Plan plan, Ranges ranks, Optional<SavePlan> start) {
        Map<Integer, List<Integer>> byEpoch = new TreeMap<>();
        for (int rank : ranks.toArray()) {
            int epoch = epochs.getOrDefault(rank, commonEpoch) + 1;
            epochs.put(rank, epoch);
            byEpoch.computeIfAbsent(epoch, _ -> new ArrayList<>()).add(rank);
        }
        byEpoch.forEach((epoch, some) -> launches.start(plan, Ranges.of(some), epoch, start));
    }

    private void announce(
            Ranges ranks, String headline, String who, Optional<SavePlan> start, List<Destination> hosts) {
        Optional<String> origin = start.flatMap(SavePlan::from).map(id -> "snapshot " + id.number());
        String where = HostNames.sorted(hosts.stream().map(Destination::name).toList());
        // Without a snapshot only the program knows where it starts, since it may find a checkpoint of its own.
        String from = origin.map(name -> " from " + name).orElse(start.isPresent() ? " without a snapshot" : "");
        listener.announce((headline.isEmpty() ? "" : headline + "; ") + "restarting " + who + from + " on " + where);
        launches.report(events -> events.restarted(ranks, origin.orElse("the beginning"), where));
        launches.restartingAfter(headline);
        failures.mend(ranks);
    }

    private void relaunched() {
        stopwatch.ended(Timing.Phase.RECOVERING);
        listener.relaunched();
    }
}
