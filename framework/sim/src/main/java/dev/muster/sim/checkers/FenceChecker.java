package dev.muster.sim.checkers;

import dev.muster.core.Bytes;
import dev.muster.sim.cluster.Violation;
import dev.muster.sim.scenario.JobScript;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** No fence of a launch releases early or twice, and each gives every node what the nodes put in. */
public final class FenceChecker {
    /** About this many nodes have their results compared byte for byte, and the rest only counted. */
    private static final int SAMPLE = 64;

    private static final class Seen {
        final SortedMap<Integer, Bytes> contributions = new TreeMap<>();
        final BitSet released = new BitSet();
        int arrivals;
    }

    private final List<JobScript.Step> steps;
    private final int nodes;
    private final List<Seen> seen;

    public FenceChecker(List<JobScript.Step> steps, int nodes) {
        this.steps = steps;
        this.nodes = nodes;
        seen = steps.stream().map(_ -> new Seen()).toList();
    }

    public void arrived(int step) {
        seen.get(step).arrivals++;
    }

    /** Results are in the order of the daemons, which after a restart is not that of the nodes. */
    public void contributed(int step, int daemon, Bytes contribution) {
        seen.get(step).contributions.put(daemon, contribution);
    }

    public void got(int step, int node, List<Bytes> result) {
        requireAllArrived(step, node);
        Collection<Bytes> expected = seen.get(step).contributions.values();
        boolean inSample = node % Math.max(1, nodes / SAMPLE) == 0 || node == nodes - 1;
        if (result.size() != expected.size()
                || (inSample && !List.copyOf(expected).equals(result))) {
            throw violation(step, node, "gave a wrong result");
        }
    }

    public void released(int step, int node) {
        requireAllArrived(step, node);
        if (seen.get(step).released.get(node)) {
            throw violation(step, node, "released twice");
        }
        seen.get(step).released.set(node);
    }

    private void requireAllArrived(int step, int node) {
        int missing = steps.get(step).fence().size() - seen.get(step).arrivals;
        if (missing > 0) {
            throw violation(step, node, "released early, with " + missing + " of its ranks to come,");
        }
    }

    private static Violation violation(int step, int node, String what) {
        return new Violation("fence " + step + " " + what + " on node " + node + " of its launch");
    }
}
