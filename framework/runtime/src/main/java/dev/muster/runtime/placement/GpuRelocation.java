package dev.muster.runtime.placement;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.binding.Binding;
import dev.muster.runtime.binding.GpusPerRank;
import dev.muster.runtime.gpus.RankPlace;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** Finds GPUs for ranks that start again, one after the other, beside those of other jobs and of the job's other ranks. */
final class GpuRelocation {
    private final Plan before;
    private final GpusPerRank request;
    private final Occupancy others;
    private final Function<String, Topology> machineOfHost;

    /** By host and rank, what the job holds. */
    private final Map<String, Map<Integer, RankPlace>> held = new HashMap<>();

    /** {@code holders} are the ranks that run or are to start again. */
    GpuRelocation(Plan before, Ranges holders, Occupancy others, Function<String, Topology> machineOfHost) {
        this.before = before;
        this.others = others;
        this.machineOfHost = machineOfHost;
        request = before.binding().gpus().orElseThrow();
        for (int rank : holders.toArray()) {
            heldOn(formerHost(rank)).put(rank, formerPlace(rank));
        }
    }

    boolean hasRoom(int rank, Destination host) {
        return freeFor(rank, host.name()).room() > 0;
    }

    /** Takes a host that {@link #hasRoom}. A rank that stays keeps its GPUs and CPUs, unless another has taken them since. */
    RankPlace move(int rank, Destination to) {
        String host = to.name();
        FreeGpus free = freeFor(rank, host);
        RankPlace place = formerPlace(rank);
        heldOn(formerHost(rank)).remove(rank);
        if (!host.equals(formerHost(rank)) || !free.includes(place.gpus())) {
            Ranges cpus = others.cpusOn(host);
            for (RankPlace neighbour : heldOn(host).values()) {
                cpus = cpus.union(neighbour.cpus());
            }
            // A binding that the user gave describes the ranks of the first launch.
            Binding binding = before.binding().on(host);
            place = free.place(
                            binding.isOpen() ? binding : binding.onlyCpuSet(), new int[] {rank}, Map.of(), cpus, true)
                    .getFirst();
        }
        heldOn(host).put(rank, place);
        return place;
    }

    Refusal noRoom(int rank) {
        return new Refusal(
                "no host has both a free GPU and a free slot for rank " + rank + ", which ran on " + formerHost(rank),
                "List a spare host that has GPUs.");
    }

    private FreeGpus freeFor(int rank, String host) {
        GpuLoad load = others.gpusOn(host);
        for (Map.Entry<Integer, RankPlace> holder : heldOn(host).entrySet()) {
            if (holder.getKey() != rank) {
                load = load.plus(GpuLoad.of(holder.getValue().gpus(), request.ranks()));
            }
        }
        return FreeGpus.on(host, machineOfHost.apply(host), request, load);
    }

    private Map<Integer, RankPlace> heldOn(String host) {
        return held.computeIfAbsent(host, _ -> new HashMap<>());
    }

    private String formerHost(int rank) {
        return before.hosts().get(before.map().nodeOf(rank)).name();
    }

    private RankPlace formerPlace(int rank) {
        return requireNonNull(before.places().get(rank));
    }
}
