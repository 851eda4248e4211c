package dev.muster.sim;

import dev.muster.odls.RankSignal;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** No rank runs twice at once or in one epoch, no daemon passes on a signal more often than it was sent, and nothing is left running. */
final class RankChecker {
    private final BitSet everStarted = new BitSet();
    private final int[] epochs;
    private final Runnable[] killers;
    private final @Nullable SimNode[] runningUnder;
    private final Map<RankSignal, Integer> sent = new EnumMap<>(RankSignal.class);
    private final Map<String, Integer> passedOn = new HashMap<>();

    RankChecker(int ranks) {
        runningUnder = new SimNode[ranks];
        epochs = new int[ranks];
        killers = new Runnable[ranks];
        Arrays.fill(killers, (Runnable) () -> {});
    }

    void started(int rank, int epoch, SimNode daemon, Runnable kill) {
        if (runningUnder[rank] != null || (everStarted.get(rank) && epoch <= epochs[rank])) {
            throw new Violation("rank " + rank + " ran twice, the second time on " + daemon.host);
        }
        everStarted.set(rank);
        epochs[rank] = epoch;
        killers[rank] = kill;
        runningUnder[rank] = daemon;
    }

    void kill(int rank) {
        killers[rank].run();
    }

    boolean anyEverStarted() {
        return !everStarted.isEmpty();
    }

    void exited(int rank) {
        runningUnder[rank] = null;
    }

    void diedWith(SimNode daemon) {
        for (int rank = 0; rank < runningUnder.length; rank++) {
            if (daemon.equals(runningUnder[rank])) {
                exited(rank);
            }
        }
    }

    void signalSent(RankSignal signal) {
        sent.merge(signal, 1, Integer::sum);
    }

    void signalled(SimNode daemon, String launch, RankSignal signal) {
        if (passedOn.merge(daemon.pid + " " + launch + signal, 1, Integer::sum) > sent.getOrDefault(signal, 0)) {
            throw new Violation("the ranks on " + daemon.host + " got SIG" + signal + " more often than it was sent");
        }
    }

    void requireAllRan() {
        if (everStarted.cardinality() < runningUnder.length) {
            throw new Violation("the job ended with status 0, and rank " + everStarted.nextClearBit(0) + " never ran");
        }
    }

    void requireNothingLeft(List<SimNode> processes) {
        for (int rank = 0; rank < runningUnder.length; rank++) {
            SimNode daemon = runningUnder[rank];
            if (daemon != null) {
                throw new Violation("rank " + rank + " is left running on " + daemon.host);
            }
        }
        for (SimNode process : processes) {
            if (process.isAlive()) {
                throw new Violation("the daemon is left running on " + process.host);
            }
        }
    }
}
