package dev.muster.runtime.placement;

import dev.muster.core.Ranges;
import dev.muster.rmaps.CpuSlots;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.binding.Binder;
import dev.muster.runtime.binding.Binding;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The ranks that have left the host of their first launch. They keep only to the job's CPU set, and the others keep the CPUs they had.
 *
 * @param origins by rank, the name of that host
 */
public record Moves(Map<Integer, String> origins) {
    public static final Moves NONE = new Moves(Map.of());

    /** Returns the CPUs of each of the ranks that the host has now, or refuses. The rest is as for {@link Binder}. */
    public List<Ranges> bind(
            String host, Binding binding, Topology machine, int[] ranks, Map<Integer, CpuSlots> pinned, Ranges held) {
        if (origins.isEmpty()) {
            return Binder.bind(binding.on(host), machine, ranks, pinned, held);
        }
        // A rank's CPUs depend on its neighbours, so they are dealt again among those that the host had at first.
        int[] first = IntStream.concat(
                        Arrays.stream(ranks).filter(rank -> !origins.containsKey(rank)),
                        origins.keySet().stream()
                                .filter(rank -> host.equals(origins.get(rank)))
                                .mapToInt(rank -> rank))
                .sorted()
                .toArray();
        List<Ranges> cpus = first.length == 0 ? List.of() : Binder.bind(binding.on(host), machine, first, pinned, held);
        Ranges ofMoved = Binder.bind(binding.onlyCpuSet(), machine, new int[1], Map.of(), Ranges.NONE)
                .getFirst();
        return Arrays.stream(ranks)
                .mapToObj(rank -> origins.containsKey(rank) ? ofMoved : cpus.get(Arrays.binarySearch(first, rank)))
                .toList();
    }
}
