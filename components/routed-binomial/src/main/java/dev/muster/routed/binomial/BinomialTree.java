package dev.muster.routed.binomial;

import dev.muster.routed.Routes;

/** A member's parent has its number without the lowest set bit, so each branch is a run of consecutive members. */
record BinomialTree(int size) implements Routes {
    @Override
    public int parent(int member) {
        return member & (member - 1);
    }

    @Override
    public int[] children(int member) {
        int below = branchSize(member) - 1;
        int[] children = new int[Integer.SIZE - Integer.numberOfLeadingZeros(below)];
        for (int bit = 0; bit < children.length; bit++) {
            children[bit] = member + (1 << bit);
        }
        return children;
    }

    @Override
    public int nextHop(int from, int to) {
        return to != from && isWithin(to, from) ? from + Integer.highestOneBit(to - from) : parent(from);
    }

    @Override
    public boolean isWithin(int member, int top) {
        return member >= top && member - top < branchSize(top);
    }

    private int branchSize(int top) {
        return top == 0 ? size : Math.min(Integer.lowestOneBit(top), size - top);
    }
}
