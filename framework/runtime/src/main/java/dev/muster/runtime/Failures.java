package dev.muster.runtime;

import dev.muster.core.Ranges;
import dev.muster.errmgr.Failure;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The failures of a job that stand, and the ranks whose fate is open. */
final class Failures {
    private static final class Entry {
        final Failure failure;
        final Ranges cost;
        Ranges unmended;

        Entry(Failure failure, Ranges cost) {
            this.failure = failure;
            this.cost = cost;
            this.unmended = cost;
        }
    }

    private final List<Entry> entries = new ArrayList<>();
    private final BitSet undecided = new BitSet();
    private Summary summary = new Summary();

    /** Returns whether it is news. */
    boolean add(Failure failure, Ranges cost) {

        entries.add(new Entry(failure, cost));
        for (int rank : cost.toArray()) {
            undecided.set(rank);
        }
        return summary.add(failure);
    }

    Ranges costOf(Failure failure) {
        for (Entry entry : entries.reversed()) {
            if (entry.failure.equals(failure)) {
                return entry.cost;
            }
        }
        return Ranges.NONE;
    }

    /** The ranks that have failed, and have neither been given up nor started again. */
    Ranges undecided() {
        return Ranges.of(undecided.stream().toArray());
    }

    boolean anyUndecided() {
        return !undecided.isEmpty();
    }

    /** Says in one line what befell the ranks. */
    String headline(Ranges ranks) {
        Summary theirs = new Summary();
        for (Entry entry : entries) {
            if (entry.unmended.overlaps(ranks)) {
                theirs.add(entry.failure);
            }
        }
        return theirs.headline();
    }

    void giveUp(Ranges ranks) {
        for (int rank : ranks.toArray()) {
            undecided.clear(rank);
        }
    }

    /** The ranks run again, so what befell them no longer counts. */
    void mend(Ranges ranks) {
        giveUp(ranks);
        entries.removeIf(entry -> {
            entry.unmended = entry.unmended.without(ranks);
            return entry.unmended.isEmpty();
        });
        summary = new Summary();
        entries.forEach(entry -> summary.add(entry.failure));
    }

    int exitStatus() {
        return summary.exitStatus();
    }

    /** Empty if there is nothing to say. */
    String text() {
        return summary.text();
    }
}
