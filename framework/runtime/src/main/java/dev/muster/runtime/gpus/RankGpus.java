package dev.muster.runtime.gpus;

import dev.muster.core.Environment;
import dev.muster.core.Ranges;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.binding.Binding;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Tells one node's ranks which GPUs the head has given them. */
public final class RankGpus {
    private final NodeGpus node;
    private final Binding binding;
    private final int[] ranks;
    private final List<RankPlace> places;

    /** {@code places} has those of all the job's ranks, and {@code ranks} are the node's. */
    public RankGpus(Topology machine, Binding binding, int[] ranks, Map<Integer, RankPlace> places) {
        node = NodeGpus.of(machine, binding.gpus().orElseThrow());
        this.binding = binding;
        this.ranks = ranks.clone();
        this.places = Arrays.stream(ranks).mapToObj(places::get).toList();
    }

    /** Adds the vendor's variables and Muster's to a rank's, and returns those. */
    public Environment describe(int localRank, Environment rank) {
        node.setVariables(places.get(localRank), places, rank);
        return rank;
    }

    /** Returns such as {@code " and has GPU 3"}, to follow what is said of the rank's CPUs. */
    public String report(int localRank) {
        Ranges gpus = places.get(localRank).gpus();
        return " and has GPU" + (gpus.size() > 1 ? "s " : " ") + GpuIds.text(gpus);
    }

    /** Warns of ranks that could not be bound near their GPUs, unless the user has said where they are to be. */
    public Optional<String> warning() {
        Ranges far = Ranges.of(IntStream.range(0, ranks.length)
                .filter(local -> node.isFar(places.get(local)))
                .map(local -> ranks[local])
                .toArray());
        return far.isEmpty() || (binding.laysOutRanks() && binding.isSaid())
                ? Optional.empty()
                : Optional.of(
                        "no CPU near the GPUs of " + far.named("rank") + " is allowed and free, so others are used");
    }
}
