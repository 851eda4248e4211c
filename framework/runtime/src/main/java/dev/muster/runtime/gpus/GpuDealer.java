package dev.muster.runtime.gpus;

import dev.muster.core.Ranges;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.binding.GpusPerRank;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Deals a node's free GPUs, which must suffice, to its ranks. It takes no more of them than the ranks need. */
final class GpuDealer {
    private static final int NEAR = 0;
    private static final int SAME_SOCKET = 1;
    private static final int FAR = 2;

    private final Topology machine;
    private final List<Ranges> sockets;
    private final GpusPerRank request;
    private final List<Integer> free;

    GpuDealer(Topology machine, GpusPerRank request, List<Integer> free) {
        this.machine = machine;
        this.request = request;
        this.free = free;
        sockets = machine.parts(Level.PACKAGE).stream().map(Topology::cpus).toList();
    }

    /** Returns the CPUs nearest to any of the GPUs. All are near one whose place is not known. */
    static Ranges cpusNear(Topology machine, Ranges gpus) {
        Ranges near = Ranges.NONE;
        for (int id : gpus.toArray()) {
            int number = GpuIds.gpuOf(id);
            Ranges own =
                    number < machine.gpus().size() ? machine.gpus().get(number).nearCpus() : Ranges.NONE;
            near = near.union(own.isEmpty() ? machine.cpus() : own);
        }
        return near;
    }

    /** Gives the ranks GPUs in order. If some are left over, they are those farthest from the CPUs that the job may use. */
    List<Ranges> inOrder(int ranks, Ranges usable) {
        List<Integer> taken = free.stream()
                .sorted(Comparator.comparingInt(gpu -> distance(gpu, usable)))
                .limit(request.neededBy(ranks))
                .sorted(Comparator.comparingInt(free::indexOf))
                .toList();
        return IntStream.range(0, ranks)
                .map(rank -> rank / request.ranks() * request.gpus())
                .mapToObj(first -> Ranges.of(taken.subList(first, first + request.gpus())))
                .toList();
    }

    /** Gives each rank the GPUs nearest its CPUs. No rank takes a far GPU before all have taken the near ones. */
    List<Ranges> nearest(List<Ranges> cpus) {
        List<Ranges> gpus = new ArrayList<>(Collections.nCopies(cpus.size(), Ranges.NONE));
        Map<Integer, Integer> users = new HashMap<>();
        for (int reach = NEAR; reach <= FAR; reach++) {
            for (int rank = 0; rank < cpus.size(); rank++) {
                for (int gpu : free) {
                    boolean hasRoom = users.containsKey(gpu)
                            ? users.getOrDefault(gpu, 0) < request.ranks()
                            : users.size() < request.neededBy(cpus.size());
                    if (hasRoom && gpus.get(rank).size() < request.gpus() && distance(gpu, cpus.get(rank)) <= reach) {
                        gpus.set(rank, gpus.get(rank).union(Ranges.of(gpu)));
                        users.merge(gpu, 1, Integer::sum);
                    }
                }
            }
        }
        return gpus;
    }

    private int distance(int gpu, Ranges cpus) {
        Ranges near = cpusNear(machine, Ranges.of(gpu));
        if (near.overlaps(cpus)) {
            return NEAR;
        }
        return sockets.stream().anyMatch(socket -> socket.overlaps(near) && socket.overlaps(cpus)) ? SAME_SOCKET : FAR;
    }
}
