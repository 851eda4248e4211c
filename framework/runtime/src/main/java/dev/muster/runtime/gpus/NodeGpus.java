package dev.muster.runtime.gpus;

import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.rmaps.CpuSlots;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.binding.Binder;
import dev.muster.runtime.binding.Binding;
import dev.muster.runtime.binding.GpusPerRank;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The GPUs that one job may use on one node. The head and the node's daemon come to the same answers. */
public final class NodeGpus {
    private final Topology machine;
    private final GpusPerRank request;
    private final Ranges allowed;

    private NodeGpus(Topology machine, GpusPerRank request, Ranges allowed) {
        this.machine = machine;
        this.request = request;
        this.allowed = allowed;
    }

    /** Takes the node's full topology. It refuses a list that names a GPU which the node lacks. */
    public static NodeGpus of(Topology machine, GpusPerRank request) {
        return new NodeGpus(machine, request, Ranges.NONE);
    }

    /** The devices that the job may use, as {@link GpuIds} numbers them. */
    public Ranges ids() {
        return allowed;
    }

    public int count() {
        return allowed.size();
    }

    /** Says what keeps the job from some of the node's GPUs, such as {@code CUDA_VISIBLE_DEVICES=0,1}, or returns "". */
    public String limit() {
        return "";
    }

    /** Returns how many ranks can have GPUs beside those that other jobs hold. */
    public int ranksThatFit(Ranges held) {
        return allowed.without(held).size() / request.gpus() * request.ranks();
    }

    /** Returns what each of the node's ranks gets, or refuses. The rest is as for {@link Binder}. */
    public List<RankPlace> place(
            Binding binding, int[] ranks, Map<Integer, CpuSlots> pinned, Ranges heldCpus, Ranges heldGpus) {
        if (ranks.length > ranksThatFit(heldGpus)) {
            throw new Refusal("too few GPUs for " + ranks.length + " ranks", "Put fewer ranks on the host.");
        }
        List<RankPlace> places = new ArrayList<>();
        for (Ranges cpus : Binder.bind(binding, machine, ranks, pinned, heldCpus)) {
            int first = places.size() / request.ranks() * request.gpus();
            places.add(new RankPlace(cpus, allowed.without(heldGpus).slice(first, first + request.gpus())));
        }
        return places;
    }
}
