package dev.muster.runtime.placement;

import dev.muster.core.TaskMap;
import dev.muster.rmaps.CpuSlots;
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
        Map<Integer, CpuSlots> pinned) {
    /** Whether the user has asked for ranks to be bound. */
    public boolean bindsRanks() {
        return binding.isAskedFor() || (!binding.isOff() && !pinned.isEmpty());
    }
}
