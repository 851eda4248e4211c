package dev.muster.routed.direct;

import dev.muster.routed.Routes;

/** A tree of one level, whose leaves need no relay to reach each other. */
record Star(int size) implements Routes {
    @Override
    public int parent(int member) {
        return 0;
    }

    @Override
    public int[] children(int member) {
        int[] children = new int[member == 0 ? size - 1 : 0];
        for (int i = 0; i < children.length; i++) {
            children[i] = i + 1;
        }
        return children;
    }

    @Override
    public int nextHop(int from, int to) {
        return to;
    }
}
