package dev.muster.runtime.placement;

import dev.muster.core.Ranges;
import dev.muster.core.TaskMap;
import dev.muster.rmaps.CpuSlots;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.binding.Binding;
import java.util.List;
import java.util.Map;

/**
 * Where a job's ranks run.
 *
 * @param hosts those that run ranks, in list order; the map's nodes are positions in this list
 * @param universeSize the slots of all hosts that the job may use, or its ranks if those are more
 * @param pinned the ranks whose cores the mapper chose
 */
public record Plan(
        List<Destination> hosts,
        TaskMap map,
        List<Integer> programSizes,
        int universeSize,
        Binding binding,
        Map<Integer, CpuSlots> pinned,
        Moves moves) {
    int programOf(int rank) {
        int program = 0;
        for (int left = rank; left >= programSizes.get(program); program++) {
            left -= programSizes.get(program);
        }
        return program;
    }

    /** Returns the CPUs of each of a node's ranks, or refuses. Other jobs' ranks are bound to {@code held}. */
    public List<Ranges> cpusOn(int node, Topology machine, Ranges held) {
        return moves.bind(hosts.get(node).name(), binding, machine, map.ranksOn(node), pinned, held);
    }

    /** Whether the user has asked for ranks to be bound. */
    public boolean bindsRanks() {
        return binding.isAskedFor() || (!binding.isOff() && !pinned.isEmpty());
    }
}
