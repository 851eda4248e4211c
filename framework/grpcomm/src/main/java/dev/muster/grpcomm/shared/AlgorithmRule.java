package dev.muster.grpcomm.shared;

import java.util.Set;

/** Picks a built-in algorithm from what every participant knows alike. docs/collectives.md has the measurements. */
public final class AlgorithmRule {
    private static final Set<String> BUILT_IN = Set.of("tree", "recdub", "bruck", "ring", "hier");

    /** From here, the root's sending all data to each child usually costs more than new connections do. */
    private static final int DIRECT_FROM = 64;

    private AlgorithmRule() {}

    public static boolean knows(String component) {
        return BUILT_IN.contains(component);
    }

    public static String best(int members, boolean reachesAnyPeer, boolean barrier) {
        // The tree uses links that are open already, and over oob-stdio the others would all crowd onto those links.
        if (barrier || !reachesAnyPeer || members < DIRECT_FROM) {
            return "tree";
        }
        return Integer.bitCount(members) == 1 ? "recdub" : "bruck";
    }
}
