package dev.muster.sim.checkers;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Follows the ranks of one job, or those of one spawn. None runs twice at once, or twice in one epoch. */
public final class RankChecker {
    /** False for a spawn whose parent has been started again, and has spawned anew. */
    boolean isCurrent = true;

    final List<RankRun> runs = new ArrayList<>();
    private final @Nullable RankRun[] newest;

    public RankChecker(int ranks) {
        newest = new RankRun[ranks];
    }

    public void started(RankRun run) {
        RankRun before = newest[run.rank];
        if (before != null && (before.isRunning() || run.epoch <= before.epoch)) {
            throw run.violation(
                    "ran twice: it was also started on " + before.daemon.host + " in epoch " + before.epoch);
        }
        newest[run.rank] = run;
        runs.add(run);
    }

    public Optional<RankRun> newest(int rank) {
        return Optional.ofNullable(newest[rank]);
    }

    /** Whether every rank has run, and its newest process passes the test. */
    boolean all(Predicate<RankRun> test) {
        return Arrays.stream(newest).allMatch(run -> run != null && test.test(run));
    }

    boolean allExitedWell() {
        return all(run -> run.state == RankRun.State.EXITED_WELL);
    }

    /** Whether every rank was started in the first launch. */
    boolean launchedWhole() {
        return runs.stream().filter(run -> run.epoch == runs.getFirst().epoch).count() == newest.length
                && runs.getFirst().epoch == 0;
    }

    long running() {
        return runs.stream().filter(RankRun::isRunning).count();
    }
}
