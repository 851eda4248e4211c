package dev.muster.runtime.placement;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.TaskMap;
import dev.muster.rmaps.CpuSlots;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.binding.Binding;
import dev.muster.runtime.gpus.RankPlace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Finds hosts for a few ranks that are started again while the others stay where they are. */
public record Relocation(
        Plan before,
        Ranges ranks,
        boolean elsewhere,
        Predicate<Destination> isUp,
        Function<String, Topology> machineOfHost) {

    /**
     * Returns a plan of those ranks alone, numbered from 0, or refuses.
     *
     * @param running the ranks that hold their slots
     */
    public Plan choose(Planner planner, Ranges running) {
        Map<Destination, Integer> taken = new HashMap<>();
        for (int rank : running.without(ranks).toArray()) {
            taken.merge(hostOf(before, rank), 1, Integer::sum);
        }
        Map<Integer, Map<Destination, Integer>> slotsOfProgram = new HashMap<>();
        List<Destination> chosen = new ArrayList<>();
        GpuRelocation gpus = before.places().isEmpty()
                ? null
                : new GpuRelocation(before, running.union(ranks), planner.others(), machineOfHost);
        Map<Integer, RankPlace> places = new HashMap<>();
        for (int rank : ranks.toArray()) {
            Map<Destination, Integer> slots = slotsOfProgram.computeIfAbsent(
                    before.programOf(rank), program -> planner.slots(program, machineOfHost));
            chosen.add(choose(rank, slots, taken, planner.mayOversubscribe(), gpus));
            if (gpus != null) {
                places.put(chosen.size() - 1, gpus.move(rank, chosen.getLast()));
            }
            taken.merge(chosen.getLast(), 1, Integer::sum);
        }
        return planOf(chosen, before.binding().onlyCpuSet(), Map.of(), Moves.NONE)
                .with(places);
    }

    private Destination choose(
            int rank,
            Map<Destination, Integer> slots,
            Map<Destination, Integer> taken,
            boolean mayOversubscribe,
            @Nullable GpuRelocation gpus) {
        Destination former = hostOf(before, rank);
        Predicate<Destination> hasGpus = host -> gpus == null || gpus.hasRoom(rank, host);
        if (isUp.test(former) && !elsewhere && hasGpus.test(former)) {
            return former;
        }
        ToIntFunction<Destination> free = host -> slots.getOrDefault(host, 0) - taken.getOrDefault(host, 0);
        Optional<Destination> emptiest = slots.keySet().stream()
                .filter(host -> !host.equals(former))
                .filter(hasGpus)
                .max(Comparator.comparingInt(free));
        return emptiest.filter(host -> free.applyAsInt(host) > 0)
                .or(() -> Optional.of(former).filter(slots::containsKey).filter(hasGpus))
                .or(() -> emptiest.filter(_ -> mayOversubscribe))
                .orElseThrow(() -> gpus != null
                        ? gpus.noRoom(rank)
                        : new Refusal(
                                "no host has a free slot for rank " + rank + ", which ran on " + former.name(),
                                "List a spare host, or allow --oversubscribe."));
    }

    /** Returns the whole job's plan, with those ranks where {@link #choose} has put them. */
    public Plan apply(Plan chosen) {
        List<Destination> hosts = new ArrayList<>();
        Map<Integer, String> origins = new HashMap<>(before.moves().origins());
        for (int rank = 0; rank < before.map().size(); rank++) {
            Destination former = hostOf(before, rank);
            hosts.add(ranks.contains(rank) ? hostOf(chosen, ranks.indexOf(rank)) : former);
            if (!hosts.getLast().equals(former)) {
                origins.putIfAbsent(rank, former.name());
            }
        }
        Map<Integer, RankPlace> places = new HashMap<>(before.places());
        chosen.places().forEach((index, place) -> places.put(ranks.get(index), place));
        return planOf(hosts, before.binding(), before.pinned(), new Moves(origins))
                .with(places);
    }

    private Plan planOf(List<Destination> hostOfRank, Binding binding, Map<Integer, CpuSlots> pinned, Moves moves) {
        Map<Destination, Integer> nodes = new LinkedHashMap<>();
        int[] nodeOfRank = new int[hostOfRank.size()];
        for (int rank = 0; rank < nodeOfRank.length; rank++) {
            nodes.putIfAbsent(hostOfRank.get(rank), nodes.size());
            nodeOfRank[rank] = requireNonNull(nodes.get(hostOfRank.get(rank)));
        }
        return new Plan(
                List.copyOf(nodes.keySet()),
                TaskMap.of(nodeOfRank),
                before.programSizes(),
                before.universeSize(),
                binding,
                pinned,
                moves);
    }

    private static Destination hostOf(Plan plan, int rank) {
        return plan.hosts().get(plan.map().nodeOf(rank));
    }
}
