package dev.muster.routed;

import org.osgi.annotation.versioning.ConsumerType;

/** A tree whose root is member 0, and in which a parent's number is below its children's. */
@ConsumerType
public interface Routes {
    int size();

    /** Not defined for the root. */
    int parent(int member);

    /** Returns the member's children, ascending. */
    int[] children(int member);

    /** Returns the neighbour to which {@code from} hands a message for another member. */
    default int nextHop(int from, int to) {
        for (int below = to; below > from; below = parent(below)) {
            if (parent(below) == from) {
                return below;
            }
        }
        return parent(from);
    }

    /** Whether {@code member} is {@code top} or lies below it. */
    default boolean isWithin(int member, int top) {
        int above = member;
        while (above > top) {
            above = parent(above);
        }
        return above == top;
    }
}
