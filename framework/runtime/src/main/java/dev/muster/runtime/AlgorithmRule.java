package dev.muster.runtime;

import java.util.Set;

/** Picks a built-in algorithm from what every participant knows alike. docs/collectives.md has the measurements. */
final class AlgorithmRule {
    private static final Set<String> BUILT_IN = Set.of("tree", "recdub", "bruck", "ring", "hier");

    private AlgorithmRule() {}

    static boolean knows(String component) {
        return BUILT_IN.contains(component);
    }

    static String best(int members, boolean reachesAnyPeer, boolean barrier) {
        return "tree";
    }
}
