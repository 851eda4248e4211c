package dev.muster.pmi;

import dev.muster.core.TaskMap;
import org.jspecify.annotations.Nullable;

/** The task map as MPICH reads it: a list of (first node, nodes, ranks per node), which repeats until it is used up. */
final class ProcessMapping {

    private ProcessMapping() {}

    /** Returns null if the text would not fit in a value. Ranks then compare host names, while a part would mislead. */
    static @Nullable String of(TaskMap map, int maxBytes) {
        String whole = whole(map, maxBytes);
        TaskMap.Block first = map.blocks().getFirst();
        return whole == null && repeatsThroughout(first, map) ? "(vector" + round(first) + ")" : whole;
    }

    /** Returns every round, since Intel MPI repeats none, or null if they do not fit. */
    static @Nullable String whole(TaskMap map, int maxBytes) {
        StringBuilder text = new StringBuilder("(vector");
        for (TaskMap.Block block : map.blocks()) {
            for (int i = 0; i < block.rounds(); i++) {
                // The closing bracket and C's final zero must fit too.
                if (text.append(round(block)).length() + 2 > maxBytes) {
                    return null;
                }
            }
        }
        return text.append(')').toString();
    }

    private static boolean repeatsThroughout(TaskMap.Block block, TaskMap map) {
        for (int rank = 0; rank < map.size(); rank++) {
            if (map.nodeOf(rank) != block.firstNode() + rank / block.ranksPerNode() % block.nodeCount()) {
                return false;
            }
        }
        return true;
    }

    private static String round(TaskMap.Block block) {
        return ",(" + block.firstNode() + "," + block.nodeCount() + "," + block.ranksPerNode() + ")";
    }
}
