package dev.muster.runtime;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Ranges;
import dev.muster.runtime.placement.Destination;
import dev.muster.runtime.placement.Plan;
import dev.muster.runtime.placement.Relocation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Starts a job's ranks again after a failure, all of them or some, one restart at a time. */
final class Recovery {
    private static final String CANNOT = "cannot restart: ";

    private record Wish(Ranges ranks, boolean elsewhere) {}

    private final Fleet fleet;
    private final Admission admission;
    private final Launches launches;
    private final Failures failures;
    private final SavedState saved;
    private final UserTerminal terminal;
    private final Stopwatch stopwatch;
    private final Runnable launched;
    private final Deque<Wish> wishes = new ArrayDeque<>();
    private final Map<Integer, Integer> epochs = new HashMap<>();
    private int commonEpoch;
    private boolean busy;

    Recovery(
            Fleet fleet,
            Admission admission,
            Launches launches,
            Failures failures,
            SavedState saved,
            UserTerminal terminal,
            Stopwatch stopwatch,
            Runnable launched) {
        this.stopwatch = stopwatch;
        this.fleet = fleet;
        this.admission = admission;
        this.launches = launches;
        this.failures = failures;
        this.saved = saved;
        this.terminal = terminal;
        this.launched = launched;
        commonEpoch = saved.firstEpoch();
    }

    /** Call it when nothing is left of the ranks. Until they run again, further calls change nothing. */
    void restartAll() {
        if (busy) {
            return;
        }
        busy = true;
        wishes.clear();
        Ranges all = Ranges.below(launches.plan().map().size());
        saved.restore(
                all,
                (origin, order) ->
                        admission.place(new Admission.Wish(launches.plan().programSizes(), null, CANNOT, plan -> {
                            commonEpoch = 1 + epochs.values().stream().reduce(commonEpoch, Math::max);
                            epochs.clear();
                            announce(all, "the job", origin, plan.hosts());
                            launches.start(plan, all, commonEpoch, saved, order);
                            done();
                        })));
    }

    void restart(Ranges ranks, boolean elsewhere) {
        if (!busy) {
            stopwatch.ended(Timing.Phase.RUNNING);
        }
        wishes.add(new Wish(ranks, elsewhere));
        restartNext();
    }

    private void restartNext() {
        if (busy || wishes.isEmpty()) {
            return;
        }
        busy = true;
        Wish wish = wishes.remove();
        saved.restore(wish.ranks, (origin, order) -> {
            Relocation relocation = new Relocation(
                    launches.plan(), wish.ranks, wish.elsewhere, fleet.census::covers, fleet.census::machineOf);
            admission.place(new Admission.Wish(
                    launches.plan().programSizes(),
                    planner -> relocation.choose(planner, launches.running().union(failures.undecided())),
                    CANNOT,
                    chosen -> {
                        announce(wish.ranks, wish.ranks.named("rank"), origin, chosen.hosts());
                        Plan whole = relocation.apply(chosen);
                        Map<Integer, List<Integer>> byEpoch = new TreeMap<>();
                        for (int rank : wish.ranks.toArray()) {
                            epochs.put(rank, epochs.getOrDefault(rank, commonEpoch) + 1);
                            byEpoch.computeIfAbsent(epochs.get(rank), _ -> new ArrayList<>())
                                    .add(rank);
                        }
                        byEpoch.forEach((epoch, ranks) -> launches.start(whole, Ranges.of(ranks), epoch, saved, order));
                        done();
                    }));
        });
    }

    private void announce(Ranges ranks, String who, String origin, List<Destination> hosts) {
        String where = HostNames.sorted(hosts.stream().map(Destination::name).toList());
        String headline = failures.headline(ranks);
        launches.tellLost(ranks, headline);
        terminal.say(headline + "; restarting " + who + " from " + origin + " on " + where);
        requireNonNull(launches.output()).events().restarted(ranks, origin, where);
        failures.mend(ranks);
    }

    private void done() {
        busy = false;
        stopwatch.ended(Timing.Phase.RECOVERING);
        launched.run();
        restartNext();
    }
}
