package dev.muster.grpcomm.tree;

import dev.muster.core.Ranges;
import dev.muster.routed.Routes;
import java.util.HashSet;
import java.util.Set;

/**
 * The part of a group that lies at or below one daemon.
 *
 * @param members how many members that is
 * @param children the daemon's children that are members or have one below them
 */
record Branch(int members, Ranges children) {
    static Branch of(Ranges group, int top, Routes routes) {
        int members = group.contains(top) ? 1 : 0;
        // Most daemons are leaves, and need not look through a large group.
        if (routes.children(top).length == 0) {
            return new Branch(members, Ranges.NONE);
        }
        Set<Integer> children = new HashSet<>();
        for (int member : group.toArray()) {
            for (int above = member; above > top; above = routes.parent(above)) {
                if (routes.parent(above) == top) {
                    children.add(above);
                    members++;
                }
            }
        }
        return new Branch(members, Ranges.of(children));
    }
}
