package dev.muster.routed.tree;

import dev.muster.routed.Routes;

/** Members fill the tree level by level, as in a heap. */
record RadixTree(int size, int radix) implements Routes {
    @Override
    public int parent(int member) {
        return (member - 1) / radix;
    }

    @Override
    public int[] children(int member) {
        long first = (long) member * radix + 1;
        int[] children = new int[Math.clamp(size - first, 0, radix)];
        for (int i = 0; i < children.length; i++) {
            children[i] = (int) first + i;
        }
        return children;
    }
}
