package dev.muster.runtime.protocol;

import dev.muster.core.Ranges;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;

/** Waits for one reply from each of some daemons, except those that are lost. */
public final class ReplyTracker {
    private final int[] daemons;
    private final IntPredicate isLost;
    private final Set<Integer> answered = new HashSet<>();
    private int firstAwaited;

    public ReplyTracker(Ranges daemons, IntPredicate isLost) {
        this.daemons = daemons.toArray();
        this.isLost = isLost;
    }

    public void heard(int daemon) {
        answered.add(daemon);
    }

    public boolean hasHeard(int daemon) {
        return answered.contains(daemon);
    }

    public boolean isComplete() {
        while (firstAwaited < daemons.length && !isAwaited(daemons[firstAwaited])) {
            firstAwaited++;
        }
        return firstAwaited == daemons.length;
    }

    public List<Integer> missing() {
        List<Integer> missing = new ArrayList<>();
        for (int daemon : daemons) {
            if (isAwaited(daemon)) {
                missing.add(daemon);
            }
        }
        return missing;
    }

    private boolean isAwaited(int daemon) {
        return !answered.contains(daemon) && !isLost.test(daemon);
    }
}
