package dev.muster.runtime.placement;

import dev.muster.core.TaskMap;
import java.util.List;

/**
 * Where a job's ranks run.
 *
 * @param hosts those that run ranks, in list order; the map's nodes are positions in this list
 * @param universeSize the slots of all hosts that the job may use, or its ranks if those are more
 */
public record Plan(List<Destination> hosts, TaskMap map, List<Integer> programSizes, int universeSize) {}
