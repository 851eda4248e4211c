package dev.muster.runtime.placement;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Ranges;
import dev.muster.core.TaskMap;
import dev.muster.rmaps.CpuSlots;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.binding.Binding;
import dev.muster.runtime.binding.MemoryBinding;
import dev.muster.runtime.gpus.RankPlace;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * Where a job's ranks run.
 *
 * @param hosts those that run ranks, in list order; the map's nodes are positions in this list
 * @param universeSize the slots of all hosts that the job may use, or its ranks if those are more
 * @param pinned the ranks whose cores the mapper chose
 * @param places by rank, its GPUs and CPUs; empty unless the job has GPUs
 */
public record Plan(
        List<Destination> hosts,
        TaskMap map,
        List<Integer> programSizes,
        int universeSize,
        Binding binding,
        Map<Integer, CpuSlots> pinned,
        Moves moves,
        Map<Integer, RankPlace> places) {
    public Plan(
            List<Destination> hosts,
            TaskMap map,
            List<Integer> programSizes,
            int universeSize,
            Binding binding,
            Map<Integer, CpuSlots> pinned,
            Moves moves) {
        this(hosts, map, programSizes, universeSize, binding, pinned, moves, Map.of());
    }

    Plan with(Map<Integer, RankPlace> chosen) {
        return new Plan(
                hosts, map, programSizes, universeSize, binding, pinned, moves, Collections.unmodifiableMap(chosen));
    }

    public Plan withUniverse(int size) {
        return new Plan(hosts, map, programSizes, size, binding, pinned, moves, places);
    }

    /** Returns what each of a node's ranks gets, in a job that has GPUs. */
    public List<RankPlace> placesOn(int node) {
        return Arrays.stream(map.ranksOn(node)).mapToObj(places::get).toList();
    }

    /** Returns what a node's ranks hold of its GPUs, less those that are {@code gone}, in a job that has GPUs. */
    public GpuLoad gpusOn(int node, Ranges gone) {
        GpuLoad load = GpuLoad.NONE;
        for (int rank : Ranges.of(map.ranksOn(node)).without(gone).toArray()) {
            load = load.plus(GpuLoad.of(
                    requireNonNull(places.get(rank)).gpus(),
                    binding.gpus().orElseThrow().ranks()));
        }
        return load;
    }

    int programOf(int rank) {
        int program = 0;
        for (int left = rank; left >= programSizes.get(program); program++) {
            left -= programSizes.get(program);
        }
        return program;
    }

    /** Returns the CPUs of each of a node's ranks, or refuses. Other jobs' ranks are bound to {@code held}. */
    public List<Ranges> cpusOn(int node, Topology machine, Ranges held) {
        if (!places.isEmpty()) {
            return placesOn(node).stream().map(RankPlace::cpus).toList();
        }
        return moves.bind(hosts.get(node).name(), binding, machine, map.ranksOn(node), pinned, held);
    }

    /** Refuses if the memory of a node's ranks, which have these CPUs, cannot be bound as the user has asked. */
    public void checkMemory(Topology machine, List<Ranges> cpus) {
        // A job must go on after a failure, though the ranks that have moved are not bound and may crowd a host.
        if (!binding.memory().isEmpty() && moves.origins().isEmpty()) {
            new MemoryBinding(binding.memory())
                    .check(machine, cpus, binding.bindTo().bindsNone());
        }
    }

    /** Whether the user has asked for ranks to be bound. */
    public boolean bindsRanks() {
        return binding.isAskedFor() || (!binding.isOff() && !pinned.isEmpty());
    }
}
