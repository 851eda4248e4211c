package dev.muster.sim.jobs;

import dev.muster.runtime.snapshots.RankWatch;
import dev.muster.runtime.stall.FileStamps;
import dev.muster.runtime.stall.StallLimit;
import dev.muster.sim.checkers.HookChecker;
import dev.muster.sim.checkers.QueueChecker;
import dev.muster.sim.checkers.RankRun;
import dev.muster.sim.cluster.SimCluster;
import dev.muster.sim.cluster.SimNode;
import dev.muster.sim.scenario.Scenario;
import dev.muster.stacks.shared.ProgramFinder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The jobs of one run. The simulator's components find it as a facility of every node. */
public final class SimJobs {
    public final SimCluster cluster;
    public final Scenario scenario;
    public final QueueChecker queue;
    public final HookChecker hooks = new HookChecker();
    public final List<SimJob> all = new ArrayList<>();

    /** Lets a rank go on to its next step or its exit, when it has computed for long enough. */
    public BiConsumer<SimNode, Runnable> pace = SimNode::post;

    /** The longest that a sink takes for a write, or a rank waits between reads. */
    public long slowestIoNs = 1;

    /** What each job has as its {@code --stall-timeout}. */
    public @Nullable StallLimit stallLimit;

    /** How many different stacks the ranks have. */
    public int stackGroups = 3;

    /** A rank's only argument is its position here. */
    final List<RankGroup> groups = new ArrayList<>();

    /** The file system that all hosts share, with one text for each folder of saved files. */
    final Map<Path, String> files = new HashMap<>();

    final List<SimRank> ranks = new ArrayList<>();

    public SimJobs(SimCluster cluster, Scenario scenario) {
        this.cluster = cluster;
        this.scenario = scenario;
        queue = new QueueChecker(scenario);
        cluster.facilities.add(SimJobs.class, _ -> this);
        cluster.facilities.add(ProgramFinder.class, _ -> SimStacks.finder());
        cluster.facilities.add(RankWatch.class, SimRankWatch::new);
        cluster.facilities.add(FileStamps.class, _ -> _ -> Optional.empty());
    }

    /** Has the ranks that run and pass the test take no further step, as in a deadlock. */
    public void hangRanks(Predicate<RankRun> test) {
        ranks.stream()
                .filter(rank -> rank.run.isRunning() && test.test(rank.run))
                .forEach(rank -> rank.hangs = true);
    }

    /** Kills one of the ranks that run and pass the test, and returns its name. */
    public Optional<String> killRank(Predicate<RankRun> test) {
        List<SimRank> running = ranks.stream()
                .filter(rank -> rank.run.isRunning() && test.test(rank.run))
                .toList();
        if (running.isEmpty()) {
            return Optional.empty();
        }
        SimRank victim = Scenario.pick(running, cluster.random);
        victim.run.daemon.post(() -> victim.exit(RankRun.State.STRUCK));
        return Optional.of("rank " + victim.run.rank + " on " + victim.run.daemon.host);
    }
}
