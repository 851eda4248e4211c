package dev.muster.sim.checkers;

import dev.muster.sim.cluster.SimCluster;
import dev.muster.sim.cluster.SimNode;
import dev.muster.sim.cluster.Violation;
import dev.muster.sim.scenario.Scenario;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** No host runs more ranks than it has slots, or any once it is drained, and no job takes the slots of an earlier one. */
public final class QueueChecker {
    private final Scenario scenario;
    private final Map<RankChecker, Integer> unfinished = new LinkedHashMap<>();
    private final Set<String> drained = new HashSet<>();

    public QueueChecker(Scenario scenario) {
        this.scenario = scenario;
    }

    public void submitted(RankChecker job, int ranks) {
        unfinished.put(job, ranks);
    }

    public void finished(RankChecker job) {
        unfinished.remove(job);
    }

    /** Call it before the rank checker hears of the process. */
    public void started(RankChecker job, RankRun run) {
        int slots = !drained.isEmpty() && drained.contains(run.daemon.host) ? 0 : scenario.slotsPerHost();
        if (runningRanks(run.daemon.hostProcesses) > slots) {
            throw run.violation("overbooked its host, which has " + slots + " slots");
        }
        if (!job.runs.isEmpty() || !unfinished.containsKey(job)) {
            return;
        }
        // An earlier job may still be on its way to its slots, but there must be room for it.
        long needed = 0;
        boolean isEarlier = true;
        for (Map.Entry<RankChecker, Integer> other : unfinished.entrySet()) {
            needed += isEarlier && other.getKey().runs.isEmpty()
                    ? other.getValue()
                    : other.getKey().running();
            isEarlier &= !other.getKey().equals(job);
        }
        if (needed > (long) scenario.hosts() * scenario.slotsPerHost()) {
            throw run.violation("overtook a job that waited for its slots");
        }
    }

    public void drained(SimCluster cluster, String host) {
        drained.add(host);
        // A job may end without a daemon that is out of reach, whose ranks then last until its lease ends.
        if (cluster.processesOn(host).stream().anyMatch(daemon -> daemon.runningRanks > 0 && !daemon.isStruck())) {
            throw new Violation(host + " was reported as drained while it ran ranks");
        }
    }

    private static int runningRanks(List<SimNode> daemons) {
        int running = 0;
        for (SimNode daemon : daemons) {
            running += daemon.wasKilled() ? 0 : daemon.runningRanks;
        }
        return running;
    }
}
