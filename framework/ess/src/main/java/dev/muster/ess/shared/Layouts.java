package dev.muster.ess.shared;

import dev.muster.core.TaskMap;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/** Deals ranks to nodes. */
public final class Layouts {
    /** Fills each node before the next. */
    public static final int BY_SLOT = Integer.MAX_VALUE;

    public static final int BY_NODE = 1;

    private Layouts() {}

    /** Goes round the nodes that have room, and gives each up to {@code perTurn} ranks. The room must suffice. */
    public static TaskMap deal(int size, int[] room, int perTurn) {
        int[] left = room.clone();
        Deque<Integer> open = new ArrayDeque<>();
        for (int node = 0; node < room.length; node++) {
            open.add(node);
        }
        int[] nodeOfRank = new int[size];
        for (int rank = 0; rank < size; ) {
            int node = open.remove();
            int taken = Math.min(Math.min(perTurn, left[node]), size - rank);
            Arrays.fill(nodeOfRank, rank, rank + taken, node);
            rank += taken;
            left[node] -= taken;
            if (left[node] > 0) {
                open.add(node);
            }
        }
        return TaskMap.of(nodeOfRank);
    }

    public static long total(int[] counts) {
        return Arrays.stream(counts).asLongStream().sum();
    }
}
