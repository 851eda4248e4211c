package dev.muster.grpcomm.tree;

import dev.muster.core.Ranges;
import dev.muster.routed.Routes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The part of a group that lies at or below one daemon. No question here looks at much more than that subtree. */
record Branch(Ranges group, int top, Routes routes) {
    /** The children that are members or have one below them. */
    Ranges children() {
        List<Integer> children = new ArrayList<>();
        for (int child : routes.children(top)) {
            if (group.contains(child) || !membersFrom(child, 1).isEmpty()) {
                children.add(child);
            }
        }
        return Ranges.of(children);
    }

    Ranges membersFrom(int child) {
        return membersFrom(child, Integer.MAX_VALUE);
    }

    boolean holdsEveryMember() {
        // A daemon's number is below those of its subtree, so this settles it for most.
        if (top == 0 || group.get(0) < top) {
            return top == 0;
        }
        for (int position = 0, size = group.size(); position < size; position++) {
            if (!routes.isWithin(group.get(position), top)) {
                return false;
            }
        }
        return true;
    }

    private Ranges membersFrom(int child, int limit) {
        List<Integer> found = new ArrayList<>();
        Deque<Integer> unseen = new ArrayDeque<>(List.of(child));
        while (!unseen.isEmpty() && found.size() < limit) {
            int daemon = unseen.remove();
            if (group.contains(daemon)) {
                found.add(daemon);
            }
            for (int below : routes.children(daemon)) {
                unseen.add(below);
            }
        }
        return Ranges.of(found);
    }
}
