package dev.muster.runtime;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Waits for one word from every daemon of a launch that is not gone. */
final class RollCall {
    private final FanOut.Roster roster;
    private final int[] daemons;
    private final Set<Integer> answered = new HashSet<>();
    private int firstAwaited;

    RollCall(FanOut.Roster roster) {
        this.roster = roster;
        this.daemons = roster.daemons().toArray();
    }

    void heard(int daemon) {
        answered.add(daemon);
    }

    boolean hasHeard(int daemon) {
        return answered.contains(daemon);
    }

    boolean isComplete() {
        while (firstAwaited < daemons.length && !isAwaited(daemons[firstAwaited])) {
            firstAwaited++;
        }
        return firstAwaited == daemons.length;
    }

    List<Integer> missing() {
        List<Integer> missing = new ArrayList<>();
        for (int daemon : daemons) {
            if (isAwaited(daemon)) {
                missing.add(daemon);
            }
        }
        return missing;
    }

    private boolean isAwaited(int daemon) {
        return !answered.contains(daemon) && !roster.isGone(daemon);
    }
}
