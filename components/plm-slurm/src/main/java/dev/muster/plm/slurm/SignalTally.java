package dev.muster.plm.slurm;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * Makes one signal of the reports of all tasks. It takes two tasks, where there are two, since a node that shuts down signals
 * only its own.
 */
final class SignalTally {
    private final Map<Integer, Set<Integer>> reporters = new HashMap<>();
    private final Set<Integer> passedOn = new HashSet<>();

    /** Returns whether this report shows that the signal went to the job's steps, in which that many daemons run. */
    boolean heard(int number, int daemon, IntPredicate runs, int running) {
        Set<Integer> daemons = reporters.computeIfAbsent(number, _ -> new HashSet<>());
        if (daemons.contains(daemon)) {
            // This is the next signal.
            daemons.clear();
            passedOn.remove(number);
        } else if (!passedOn.contains(number)) {
            daemons.removeIf(earlier -> !runs.test(earlier));
        }
        daemons.add(daemon);
        return daemons.size() >= Math.min(2, running) && passedOn.add(number);
    }
}
