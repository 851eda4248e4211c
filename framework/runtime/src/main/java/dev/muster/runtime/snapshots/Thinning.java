package dev.muster.runtime.snapshots;

import java.util.SortedSet;

/** Chooses which save to give up when too many wait. */
final class Thinning {
    private Thinning() {}

    /**
     * Returns the oldest of the least round numbers, and never the newest. Nodes that choose apart thus keep the same
     * numbers, where dropping the oldest could leave them none in common.
     */
    static long victim(SortedSet<Long> numbers) {
        long victim = numbers.first();
        for (long number : numbers.headSet(numbers.last())) {
            if (Long.numberOfTrailingZeros(number) < Long.numberOfTrailingZeros(victim)) {
                victim = number;
            }
        }
        return victim;
    }
}
