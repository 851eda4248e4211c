package dev.muster.routed.shared;

import dev.muster.core.Ranges;
import dev.muster.routed.Routes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.IntPredicate;

/** A tree in which the children of a member that is absent hang on its nearest ancestor that is present. */
public record HealedRoutes(Routes whole, IntPredicate isPresent) implements Routes {
    @Override
    public int size() {
        return whole.size();
    }

    @Override
    public int parent(int member) {
        int parent = whole.parent(member);
        while (!isPresent.test(parent)) {
            parent = whole.parent(parent);
        }
        return parent;
    }

    @Override
    public int[] children(int member) {
        List<Integer> children = new ArrayList<>();
        Deque<Integer> toOpen = new ArrayDeque<>(List.of(member));
        while (!toOpen.isEmpty()) {
            for (int child : whole.children(toOpen.remove())) {
                (isPresent.test(child) ? children : toOpen).add(child);
            }
        }
        return Ranges.of(children).toArray();
    }
}
