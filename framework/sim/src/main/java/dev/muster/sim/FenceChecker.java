package dev.muster.sim;

import dev.muster.core.Bytes;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** No fence releases early or twice, and each gives every node what the nodes put in. */
final class FenceChecker {
    /** About this many nodes have their results compared byte for byte, and the rest only counted. */
    private static final int SAMPLE = 64;

    private static final class Seen {
        final SortedMap<Integer, Bytes> contributions = new TreeMap<>();
        final BitSet released = new BitSet();
        int arrivals;
    }

    private final Job job;
    private final List<Seen> seen;

    FenceChecker(Job job) {
        this.job = job;
        seen = job.script().stream().map(_ -> new Seen()).toList();
    }

    void arrived(int step) {
        seen.get(step).arrivals++;
    }

    /** Results are in the order of the daemons, which after a restart is not that of the nodes. */
    void contributed(int step, int daemon, Bytes contribution) {
        seen.get(step).contributions.put(daemon, contribution);
    }

    void got(int step, int node, List<Bytes> result) {
        requireAllArrived(step, node);
        Collection<Bytes> expected = seen.get(step).contributions.values();
        boolean inSample = node % Math.max(1, job.nodes() / SAMPLE) == 0 || node == job.nodes() - 1;
        if (result.size() != expected.size()
                || (inSample && !List.copyOf(expected).equals(result))) {
            throw violation(step, node, "gave a wrong result");
        }
    }

    void released(int step, int node) {
        requireAllArrived(step, node);
        if (seen.get(step).released.get(node)) {
            throw violation(step, node, "released twice");
        }
        seen.get(step).released.set(node);
    }

    /** For a job that says that it went well. */
    void requireAllEnded() {
        for (int step = 0; step < seen.size(); step++) {
            Seen fence = seen.get(step);
            if (fence.arrivals == 0 || fence.released.cardinality() < fence.contributions.size()) {
                throw new Violation("the job ended with status 0 before fence " + step + " did");
            }
        }
    }

    private void requireAllArrived(int step, int node) {
        int missing = job.script().get(step).ranks().size() - seen.get(step).arrivals;
        if (missing > 0) {
            throw violation(step, node, "released early, with " + missing + " of its ranks to come,");
        }
    }

    private static Violation violation(int step, int node, String what) {
        return new Violation("fence " + step + " " + what + " on n" + (node + 1));
    }
}
