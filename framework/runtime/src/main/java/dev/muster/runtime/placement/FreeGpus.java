package dev.muster.runtime.placement;

import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.errmgr.Failure;
import dev.muster.rmaps.CpuSlots;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.binding.Binding;
import dev.muster.runtime.binding.GpusPerRank;
import dev.muster.runtime.gpus.CpuPortions;
import dev.muster.runtime.gpus.NodeGpus;
import dev.muster.runtime.gpus.RankPlace;
import dev.muster.runtime.summary.Summary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** What is left for one job of the GPUs that it may use on one host. */
record FreeGpus(Topology machine, NodeGpus node, GpusPerRank request, GpuLoad held) {
    /** Refuses, with the host's name, if the job's list of GPUs does not suit the host. */
    static FreeGpus on(String host, Topology machine, GpusPerRank request, GpuLoad held) {
        try {
            return new FreeGpus(machine, NodeGpus.of(machine, request), request, held);
        } catch (Refusal e) {
            throw Summary.of(List.of(Failure.of(e, host))).asRefusal();
        }
    }

    /** How many ranks can have GPUs. */
    int room() {
        long room = node.ranksThatFit(held.gpus());
        for (int gpu : partlyHeld()) {
            room += held.roomOn(gpu, request.ranks());
        }
        return Math.clamp(room, 0, PlacementRequest.MAX_RANKS);
    }

    /** Whether a rank can have these very GPUs. */
    boolean includes(Ranges gpus) {
        return Arrays.stream(gpus.toArray())
                .allMatch(gpu -> held.roomOn(gpu, request.ranks()) > 0 && node.ranksThatFit(allBut(gpus)) > 0);
    }

    /**
     * Returns what each of the ranks gets, or refuses. GPUs that are partly held fill first, so that whole ones stay free.
     *
     * @param pooled whether other jobs may come to use the host's other GPUs
     */
    List<RankPlace> place(
            Binding binding, int[] ranks, Map<Integer, CpuSlots> pinned, Ranges heldCpus, boolean pooled) {
        List<RankPlace> places = new ArrayList<>();
        Ranges cpus = heldCpus;
        for (int gpu : partlyHeld()) {
            int end = Math.min(ranks.length, places.size() + held.roomOn(gpu, request.ranks()));
            if (end > places.size()) {
                int[] some = Arrays.copyOfRange(ranks, places.size(), end);
                for (RankPlace place : node.place(binding, some, pinned, cpus, allBut(Ranges.of(gpu)))) {
                    places.add(place);
                    cpus = cpus.union(place.cpus());
                }
            }
        }
        if (places.size() < ranks.length) {
            int[] rest = Arrays.copyOfRange(ranks, places.size(), ranks.length);
            places.addAll(node.place(binding, rest, pinned, cpus, held.gpus()));
        }
        return pooled && pinned.isEmpty() && CpuPortions.suits(binding)
                ? new CpuPortions(machine, binding, request).narrow(places, heldCpus)
                : places;
    }

    /** Those that have room for a further rank, the fullest first. */
    private List<Integer> partlyHeld() {
        return Arrays.stream(held.gpus().toArray())
                .filter(gpu -> includes(Ranges.of(gpu)))
                .boxed()
                .sorted(Comparator.comparingInt(gpu -> held.roomOn(gpu, request.ranks())))
                .toList();
    }

    private Ranges allBut(Ranges gpus) {
        return node.ids().union(held.gpus()).without(gpus);
    }

    /** Returns such as "2 GPUs (CUDA_VISIBLE_DEVICES=0,1), 1 in use by other jobs". */
    String describe() {
        int busy = node.count() - node.ids().without(held.gpus()).size();
        return (node.count() == 0 ? "no GPU" : SlotShortage.counted(node.count(), "GPU"))
                + (node.limit().isEmpty() ? "" : " (" + node.limit() + ")")
                + (busy > 0 ? ", " + busy + " in use by other jobs" : "");
    }
}
