package dev.muster.pmi;

import dev.muster.core.Ranges;

/** A job's lost ranks as MPICH reads them: ranks and ranges with commas between them, in the order of their loss. */
final class DeadProcesses {
    static final String KEY = "PMI_dead_processes";

    private final StringBuilder list = new StringBuilder();
    private Ranges lost = Ranges.NONE;

    void add(Ranges ranks) {
        Ranges fresh = ranks.without(lost);
        if (!fresh.isEmpty()) {
            list.append(lost.isEmpty() ? "" : ",").append(fresh);
            lost = lost.union(fresh);
        }
    }

    /** A list that does not fit a value is sorted, which joins its ranges, and if need be cut after its last whole item. */
    String value() {
        String text = list.length() < MpiConventions.MAX_VALUE_BYTES ? list.toString() : lost.toString();
        return text.length() < MpiConventions.MAX_VALUE_BYTES
                ? text
                : text.substring(0, text.lastIndexOf(',', MpiConventions.MAX_VALUE_BYTES - 1));
    }
}
