package dev.muster.sim.checkers;

import dev.muster.sim.cluster.SimCluster;
import dev.muster.sim.cluster.Violation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The ranks of a launch all restore one snapshot. It is the newest, and holds what they saved under its number. */
public final class SnapshotChecker {
    private final RankChecker ranks;
    private final boolean mayRestartAlone;
    private final Map<String, Long> restoredByLaunch = new HashMap<>();
    private final Map<RankRun, Long> newestAtEnd = new HashMap<>();
    private long newest;

    public SnapshotChecker(RankChecker ranks, boolean mayRestartAlone) {
        this.ranks = ranks;
        this.mayRestartAlone = mayRestartAlone;
    }

    private static String content(int rank, long number) {
        return "the state of rank " + rank + " after step " + number;
    }

    /** Returns what the rank puts in its save folder. */
    public String saved(RankRun run, long number) {
        run.savedUpTo = number;
        return content(run.rank, number);
    }

    /** The snapshot folder has made a snapshot of these parts, in the order of their ranks. */
    public void committed(long number, List<String> parts) {
        if (!ranks.all(run -> run.rank < parts.size() && parts.get(run.rank).equals(content(run.rank, number)))) {
            throw new Violation("snapshot " + number + " does not hold what every rank saved: " + parts);
        }
        newest = number;
    }

    public void ended(RankRun run) {
        newestAtEnd.put(run, newest);
    }

    /**
     * Call it before the rank checker hears of the process.
     *
     * @param isWhole whether the launch has all of the job's ranks
     * @param number 0 if the rank starts from the beginning
     */
    public void restored(RankRun run, String launch, boolean isWhole, long number, String content) {
        Long others = restoredByLaunch.putIfAbsent(launch, number);
        if (others != null && others != number) {
            throw run.violation("restored snapshot " + number + ", and others of its launch " + others);
        }
        if (number > 0 && !content.equals(content(run.rank, number))) {
            throw run.violation("restored snapshot " + number + " and found " + content);
        }
        long due = ranks.newest(run.rank)
                .map(before -> Math.max(before.restored, newestAtEnd.getOrDefault(before, 0L)))
                .orElse(0L);
        if (number < due || (others == null && isWhole && isPassedBy(number, run.daemon.cluster))) {
            throw run.violation("restored snapshot " + number + ", which is not the newest");
        }
        run.restored = number;
        run.savedUpTo = number;
    }

    /** For a job that has ended. */
    void requireAllCommitted(SimCluster cluster) {
        if (isPassedBy(newest, cluster)) {
            throw new Violation(
                    "the job ended with snapshot " + newest + ", although every rank had saved a later one");
        }
    }

    /** Whatever all ranks have saved becomes a snapshot, unless a daemon is lost, or a rank goes back while others run. */
    private boolean isPassedBy(long number, SimCluster cluster) {
        boolean mayHaveGoneBack =
                mayRestartAlone && ranks.runs.stream().anyMatch(run -> run.state == RankRun.State.STRUCK);
        return !cluster.isHarmed() && !mayHaveGoneBack && ranks.all(run -> run.savedUpTo > number);
    }
}
