package dev.muster.runtime.gpus;

import dev.muster.core.Ranges;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.binding.Binding;
import dev.muster.runtime.binding.GpusPerRank;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Gives each GPU of a node that jobs share its portion of the near CPUs. Otherwise the first job would take them all, and push the
 * job on the next GPU to another socket.
 */
public final class CpuPortions {
    private final Topology machine;
    private final int ranksPerGpu;
    private final Map<Integer, Ranges> cpusOfGpu = new HashMap<>();

    /** Takes a binding that {@link #suits} it. */
    public CpuPortions(Topology machine, Binding binding, GpusPerRank request) {
        this.machine = machine;
        ranksPerGpu = request.ranks();
        // The job's own list is left out, since other jobs have other lists.
        Map<String, String> variables = new HashMap<>(request.variables());
        variables.keySet().removeAll(NodeGpus.of(machine, request).lists());
        NodeGpus all = NodeGpus.of(machine, new GpusPerRank(1, 1, true, variables, request.scheduled()));
        for (RankPlace place :
                all.place(binding, Ranges.below(all.count()).toArray(), Map.of(), Ranges.NONE, Ranges.NONE)) {
            cpusOfGpu.put(place.gpus().get(0), place.cpus());
        }
    }

    /** Whether the binding leaves it to Muster how many CPUs a rank gets, and which. */
    public static boolean suits(Binding binding) {
        return !binding.isSaid() && !binding.bindTo().bindsNone() && !binding.laysOutRanks();
    }

    /** Returns the places with the CPUs of their GPUs. Those that other jobs hold are left out, unless none would remain. */
    public List<RankPlace> narrow(List<RankPlace> places, Ranges held) {
        List<RankPlace> narrowed = new ArrayList<>();
        Ranges taken = held;
        for (RankPlace place : places) {
            Ranges cpus = Ranges.NONE;
            for (int gpu : place.gpus().toArray()) {
                cpus = cpus.union(freestPart(cpusOfGpu.getOrDefault(gpu, place.cpus()), taken));
            }
            narrowed.add(new RankPlace(cpus.without(held).isEmpty() ? cpus : cpus.without(held), place.gpus()));
            taken = taken.union(cpus);
        }
        return narrowed;
    }

    /** A rank that has a fraction of a GPU gets that fraction of its cores, and all of them if they are too few to divide. */
    private Ranges freestPart(Ranges portion, Ranges taken) {
        List<Topology> cores = machine.within(portion).parts(Level.CORE);
        if (cores.size() < ranksPerGpu) {
            return portion;
        }
        List<Ranges> parts = IntStream.range(0, ranksPerGpu)
                .mapToObj(part ->
                        cores
                                .subList(part * cores.size() / ranksPerGpu, (part + 1) * cores.size() / ranksPerGpu)
                                .stream()
                                .map(Topology::cpus)
                                .reduce(Ranges.NONE, Ranges::union))
                .toList();
        return Collections.min(
                parts,
                Comparator.comparingInt(
                        part -> part.size() - part.without(taken).size()));
    }
}
