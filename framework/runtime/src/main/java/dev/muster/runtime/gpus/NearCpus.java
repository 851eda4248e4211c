package dev.muster.runtime.gpus;

import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.binding.BindTo;
import dev.muster.runtime.binding.Binder;
import dev.muster.runtime.binding.Binding;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Binds a node's ranks to the CPUs nearest their GPUs. */
final class NearCpus {
    private final Binding binding;
    private final Topology whole;
    private final Ranges held;

    /** What the job's CPU set leaves of the machine. */
    private final Topology own;

    /** What other jobs leave of that, or all of it if they leave nothing. */
    private final Topology machine;

    NearCpus(Topology whole, Binding binding, Ranges held) {
        this.binding = binding;
        this.whole = whole;
        this.held = held;
        Ranges cpuSet = unbound(1).getFirst();
        own = cpuSet.isEmpty() ? whole : whole.within(cpuSet);
        machine = own.without(held).cpus().isEmpty() ? own : own.without(held);
    }

    Ranges usable() {
        return own.cpus();
    }

    /** Returns each rank's CPUs, given those near its GPUs; or refuses. */
    List<Ranges> of(List<Ranges> near) {
        if (binding.bindTo().bindsNone()) {
            return unbound(near.size());
        }
        if (!binding.isSaid()) {
            return shares(near);
        }
        // The refusals are those of a job without GPUs, and so is the choice to leave the ranks unbound.
        List<Ranges> anywhere = Binder.bind(binding, whole, numbers(near.size()), Map.of(), held);
        if (anywhere.equals(unbound(near.size()))
                && !anywhere.equals(tryOn(own.cpus(), near.size()).orElse(null))) {
            return anywhere;
        }
        if (binding.bindTo().bindsShares()) {
            return shares(near);
        }
        Level level = binding.bindTo().plainLevel().orElse(Level.CORE);
        if (level == Level.CORE || level == Level.HWTHREAD || binding.cpusPerRank() > 1) {
            return counted(near, overlap(anywhere)).orElse(anywhere);
        }
        List<Ranges> parts = machine.parts(level).stream().map(Topology::cpus).toList();
        return shares(near).stream()
                .map(share -> Collections.max(
                        parts,
                        Comparator.comparingInt(part -> -share.without(part).size())))
                .toList();
    }

    private List<Ranges> unbound(int ranks) {
        return Binder.bind(binding.onlyCpuSet(), whole, numbers(ranks), Map.of(), Ranges.NONE);
    }

    private static int[] numbers(int ranks) {
        return Ranges.below(ranks).toArray();
    }

    /** Groups the ranks by the CPUs that are nearest among those that may be used: the near ones, else their socket's, else all. */
    private Map<Ranges, List<Integer>> groups(List<Ranges> near) {
        Map<Ranges, List<Integer>> groups = new LinkedHashMap<>();
        for (int rank = 0; rank < near.size(); rank++) {
            Ranges wanted = near.get(rank);
            Ranges cpus = List.of(wanted, socketsOf(wanted), machine.cpus()).stream()
                    .map(reach -> machine.within(reach).cpus())
                    .filter(left -> !left.isEmpty())
                    .findFirst()
                    .orElseThrow();
            groups.computeIfAbsent(cpus, _ -> new ArrayList<>()).add(rank);
        }
        return groups;
    }

    private Ranges socketsOf(Ranges cpus) {
        return whole.parts(Level.PACKAGE).stream()
                .map(Topology::cpus)
                .filter(cpus::overlaps)
                .reduce(Ranges.NONE, Ranges::union);
    }

    /** Divides the near CPUs among the ranks. Cores that several groups want go to those that have fewest for each rank. */
    private List<Ranges> shares(List<Ranges> near) {
        Map<Ranges, List<Integer>> groups = groups(near);
        Map<List<Ranges>, List<Ranges>> coresByClaim = new LinkedHashMap<>();
        for (Topology core : machine.parts(Level.CORE)) {
            List<Ranges> claims =
                    groups.keySet().stream().filter(core.cpus()::overlaps).toList();
            if (!claims.isEmpty()) {
                coresByClaim.computeIfAbsent(claims, _ -> new ArrayList<>()).add(core.cpus());
            }
        }
        Map<Ranges, List<Ranges>> coresOf = new HashMap<>();
        coresByClaim.entrySet().stream()
                .sorted(Comparator.comparingInt(claimed -> claimed.getKey().size()))
                .forEach(claimed -> divide(claimed.getValue(), claimed.getKey(), groups, coresOf));
        List<Ranges> cpus = new ArrayList<>(near);
        Binding sharing = Binding.to(BindTo.parse("share:overload-allowed"));
        groups.forEach((wanted, ranks) -> {
            Ranges got = coresOf.getOrDefault(wanted, List.of()).stream()
                    .reduce(Ranges::union)
                    .orElse(wanted);
            put(cpus, ranks, Binder.bind(sharing, machine.within(got), numbers(ranks.size()), Map.of(), Ranges.NONE));
        });
        return cpus;
    }

    private static void divide(
            List<Ranges> cores,
            List<Ranges> claims,
            Map<Ranges, List<Integer>> groups,
            Map<Ranges, List<Ranges>> coresOf) {
        Map<Ranges, Integer> due = new HashMap<>();
        claims.forEach(
                group -> due.put(group, coresOf.getOrDefault(group, List.of()).size()));
        Comparator<Ranges> byCoresPerRank = Comparator.comparingDouble(group -> (double) due.getOrDefault(group, 0)
                / groups.getOrDefault(group, List.of()).size());
        cores.forEach(_ -> due.merge(Collections.min(claims, byCoresPerRank), 1, Integer::sum));
        // Each gets neighbouring cores, which share caches.
        int next = 0;
        for (Ranges group : claims) {
            List<Ranges> got = coresOf.computeIfAbsent(group, _ -> new ArrayList<>());
            while (got.size() < due.getOrDefault(group, 0)) {
                got.add(cores.get(next++));
            }
        }
    }

    /**
     * Gives each rank as many CPUs as the binding says. Ranks whose near ones do not suffice get the next that no others took.
     *
     * @param crowded whether the ranks share CPUs even on the whole node
     */
    private Optional<List<Ranges>> counted(List<Ranges> near, boolean crowded) {
        List<Ranges> cpus = new ArrayList<>(Collections.nCopies(near.size(), Ranges.NONE));
        List<Map.Entry<Ranges, List<Integer>>> waiting =
                new ArrayList<>(groups(near).entrySet());
        waiting.sort(Comparator.comparingInt(group -> group.getKey().size()));
        waiting.removeIf(group -> bindWithin(group.getKey(), group.getValue(), cpus, crowded));
        while (!waiting.isEmpty()) {
            Map.Entry<Ranges, List<Integer>> group = waiting.removeFirst();
            Ranges ofOthers = waiting.stream().map(Map.Entry::getKey).reduce(Ranges.NONE, Ranges::union);
            Ranges sockets = socketsOf(group.getKey());
            List<Ranges> further = new ArrayList<>(machine.without(group.getKey()).parts(Level.CORE).stream()
                    .map(Topology::cpus)
                    .sorted(Comparator.comparing((Ranges core) -> core.overlaps(ofOthers))
                            .thenComparing(core -> !core.overlaps(sockets)))
                    .toList());
            for (Ranges reach = group.getKey();
                    !bindWithin(reach, group.getValue(), cpus, crowded);
                    reach = reach.union(further.removeFirst())) {
                if (further.isEmpty()) {
                    return Optional.empty();
                }
            }
        }
        return Optional.of(cpus);
    }

    private boolean bindWithin(Ranges reach, List<Integer> ranks, List<Ranges> cpus, boolean crowded) {
        Optional<List<Ranges>> bound = tryOn(
                        crowded ? reach : cpus.stream().reduce(reach, Ranges::without), ranks.size())
                .filter(each -> crowded || !overlap(each));
        bound.ifPresent(each -> put(cpus, ranks, each));
        return bound.isPresent();
    }

    /** Returns the ranks' CPUs if the binding can be made on these. */
    private Optional<List<Ranges>> tryOn(Ranges cpus, int ranks) {
        try {
            List<Ranges> bound = cpus.isEmpty()
                    ? List.of(Ranges.NONE)
                    : Binder.bind(binding.withoutCpuSet(), whole.within(cpus), numbers(ranks), Map.of(), Ranges.NONE);
            return bound.contains(Ranges.NONE) ? Optional.empty() : Optional.of(bound);
        } catch (Refusal doesNotFit) {
            return Optional.empty();
        }
    }

    private static boolean overlap(List<Ranges> cpus) {
        return cpus.stream().mapToInt(Ranges::size).sum()
                > cpus.stream().reduce(Ranges.NONE, Ranges::union).size();
    }

    private static void put(List<Ranges> cpus, List<Integer> ranks, List<Ranges> theirs) {
        for (int i = 0; i < ranks.size(); i++) {
            cpus.set(ranks.get(i), theirs.get(i));
        }
    }
}
