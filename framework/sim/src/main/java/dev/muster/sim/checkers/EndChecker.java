package dev.muster.sim.checkers;

import dev.muster.odls.RankSignal;
import dev.muster.runtime.Frameworks;
import dev.muster.sim.cluster.SimCluster;
import dev.muster.sim.cluster.SimNode;
import dev.muster.sim.cluster.SimOob;
import dev.muster.sim.cluster.Timeline;
import dev.muster.sim.cluster.Violation;
import dev.muster.sim.scenario.JobScript;
import dev.muster.sim.scenario.Scenario;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Judges how a job ended. Status 0 needs all of its work done, and any other status needs a fault that explains it. The
 * job's message never excuses it, but must name the cause.
 */
public final class EndChecker {
    private static final Pattern NAME = Pattern.compile("^(spawned job \\d+: )?(n\\[?\\d|head:|ranks? \\d)");

    /** The longest stall, followed by a lease. */
    private static final long LONGEST_AFTER_HEAD_NS = 150_000 * Timeline.MS;

    /** A launcher passes on a few more renewals than it gets. */
    private static final long LONGEST_PER_LAUNCHER_NS = 7_500 * Timeline.MS;

    /** The job's own ranks, and then those of each spawn. */
    public final List<RankChecker> groups = new ArrayList<>();

    public final OutputChecker output = new OutputChecker();
    public final InputChecker input;
    public final SnapshotChecker snapshots;

    private final SimCluster cluster;
    private final Scenario scenario;
    private final boolean reachesAnyPeer;
    private final JobScript script;
    private final Map<RankSignal, Integer> signalsSent = new EnumMap<>(RankSignal.class);

    public EndChecker(SimCluster cluster, Scenario scenario, JobScript script, long inputLimit) {
        this.cluster = cluster;
        this.scenario = scenario;
        reachesAnyPeer = cluster.processes.getFirst().get(SimOob.ANY_PEER);
        this.script = script;
        groups.add(new RankChecker(script.ranks()));
        input = new InputChecker(script.input(), inputLimit);
        snapshots = new SnapshotChecker(groups.getFirst(), !script.exitsWhenFenceFails());
    }

    /** For when time has run out, whatever has become of the head. */
    public static void requireNothingLeft(SimCluster cluster) {
        long headEndedNs = cluster.processes.getFirst().endedNs();
        for (SimNode process : cluster.processes) {
            long dueNs = headEndedNs + LONGEST_AFTER_HEAD_NS;
            SimNode top = process;
            while (top.launcher != null && top.launcher.launcher != null) {
                top = top.launcher;
                dueNs += LONGEST_PER_LAUNCHER_NS;
            }
            // Until a branch hears from the head, it cannot tell a crashed head from a stopped one, and waits for TCP.
            boolean isLeased = process.hasRunRanks || top.hasHeardHead;
            if (process.isAlive() || (isLeased && process.endedNs() > dueNs)) {
                throw new Violation("the daemon is left running on " + process.host);
            }
            if (process.runningRanks > 0 && !process.wasKilled()) {
                throw new Violation("a rank is left running on " + process.host);
            }
        }
    }

    public void spawned(RankChecker workers) {
        groups.stream().skip(1).forEach(earlier -> earlier.isCurrent = false);
        groups.add(workers);
    }

    public void signalSent(RankSignal signal) {
        signalsSent.merge(signal, 1, Integer::sum);
    }

    /** A daemon has passed the signal on to the ranks of one launch for this many times. */
    public void signalled(SimNode daemon, RankSignal signal, int times) {
        if (times > signalsSent.getOrDefault(signal, 0)) {
            throw new Violation("the ranks on " + daemon.host + " got SIG" + signal + " more often than it was sent");
        }
    }

    /** {@code gaveUp} says whether the errmgr has chosen to do without a rank. */
    public void ended(int status, String message, boolean gaveUp) {
        boolean done = groups.stream().allMatch(group -> !group.isCurrent || group.allExitedWell());
        if (status == 0 && !done) {
            throw new Violation("the job ended with status 0, although not every rank had exited well");
        }
        if (anyRun(run -> run.isRunning() && !mayBeLost(run.daemon))) {
            throw new Violation("the job ended while a rank ran");
        }
        if (!isHarmed()) {
            if (status != 0
                    || anyRun(run -> run.sawFenceFail || run.state != RankRun.State.EXITED_WELL || run.epoch > 0)) {
                throw new Violation("the job " + (status == 0 ? "was disturbed" : "failed")
                        + " with no fault to explain it: " + message);
            }
        } else if (status != 0 && script.restarts() && !gaveUp && couldRestart(done)) {
            throw new Violation("the job failed although it could have been restarted: " + message);
        } else if (status != 0 && !namesCause(message)) {
            throw new Violation("the job failed without naming a host or a rank: " + message);
        }
        output.requireAllWritten(status == 0, this::mayBeLost);
        snapshots.requireAllCommitted(cluster);
    }

    private boolean namesCause(String message) {
        return NAME.matcher(message).find() || (input.isPastLimit() && message.contains(Frameworks.INPUT_LIMIT.name()));
    }

    private boolean anyRun(Predicate<RankRun> test) {
        return groups.stream().flatMap(group -> group.runs.stream()).anyMatch(test);
    }

    /** Whether a fault has touched this job: a rank, a rank's daemon, or perhaps a host that it was launched on. */
    private boolean isHarmed() {
        return anyRun(run -> run.state == RankRun.State.STRUCK || mayBeLost(run.daemon))
                || (cluster.isHarmed() && !groups.stream().allMatch(RankChecker::launchedWhole));
    }

    /** Where daemons reach only their neighbours and do not start flat, one is lost with any daemon above it. */
    private boolean mayBeLost(SimNode daemon) {
        boolean flat = scenario.isDvm() || script.restarts() || script.errmgr().equals("continue");
        return daemon.isStruck() || (!flat && !reachesAnyPeer && cluster.isHarmed());
    }

    private boolean couldRestart(boolean done) {
        // Other jobs may hold the slots that a single rank would move to, as it must from a host that is being drained.
        boolean crowded = script.restartsAlone() && scenario.jobs().size() > 1;
        int lostHosts = cluster.unusableHosts();
        boolean outOfHosts = crowded ? lostHosts > 0 || scenario.resizes() : lostHosts > scenario.sparesOf(script);
        // Once all ranks have exited, nothing is restarted for the sake of their last output.
        boolean outputAtStake = done && anyRun(run -> mayBeLost(run.daemon));
        boolean inputGone = input.isPastLimit() && (!script.errmgr().equals("restart") || anyReaderFailed());
        return !groups.getFirst().runs.isEmpty() && !outOfHosts && !outputAtStake && !inputGone;
    }

    /** A reader that never started has lost its daemon, and needs the input from its start as well. */
    private boolean anyReaderFailed() {
        RankChecker ranks = groups.getFirst();
        return ranks.runs.stream().anyMatch(run -> script.input().isReadBy(run.rank) && isFailed(run))
                || IntStream.range(0, script.ranks())
                        .filter(script.input()::isReadBy)
                        .anyMatch(rank -> ranks.newest(rank).isEmpty());
    }

    private boolean isFailed(RankRun run) {
        return run.state == RankRun.State.STRUCK || run.state == RankRun.State.EXITED_BADLY || mayBeLost(run.daemon);
    }
}
