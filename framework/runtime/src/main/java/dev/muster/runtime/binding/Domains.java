package dev.muster.runtime.binding;

import dev.muster.core.Ranges;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Topology;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Cuts a node into domains of a fixed number of parts, and gives them to its ranks in rounds. Only a second round shares any. */
final class Domains {
    /** The parts that touch one of the regions across which ranks are dealt. */
    private static final class Region {
        final List<Ranges> parts = new ArrayList<>();
        int next;
    }

    private final Binding binding;
    private final Topology machine;
    private final int ranks;
    private final int size;
    private final List<Ranges> parts = new ArrayList<>();
    private List<Region> regions;

    Domains(Binding binding, Topology machine, int ranks) {
        this.binding = binding;
        this.machine = machine;
        this.ranks = ranks;
        BindTo bindTo = binding.bindTo();
        if (bindTo.form == BindTo.Form.ROUND_ROBIN) {
            for (int cpu : machine.cpus().toArray()) {
                parts.add(Ranges.of(cpu));
            }
        } else {
            parts.addAll(CpuAssigner.cpusOf(machine, level()));
        }
        size = bindTo.count > 0 ? bindTo.count : Math.max(1, binding.cpusPerRank());
        regions = regions(bindTo.acrossShares ? Shares.of(machine, ranks) : groups());
        // Domains that straddle two regions are better than shared ones.
        if (perRound() < Math.min(ranks, Math.max(1, parts.size() / size))) {
            regions = regions(List.of(machine.cpus()));
        }
    }

    Level level() {
        return binding.bindTo()
                .level
                .orElse(binding.bindTo().form == BindTo.Form.UNSAID ? binding.cpu() : Level.HWTHREAD);
    }

    /** How many parts make one domain. */
    int size() {
        return size;
    }

    private List<Ranges> groups() {
        List<Ranges> each = CpuAssigner.cpusOf(machine, binding.across());
        int perGroup = binding.bindTo().acrossCount;
        List<Ranges> groups = new ArrayList<>();
        for (int i = 0; i < each.size(); i++) {
            groups.add(i % perGroup == 0 ? each.get(i) : groups.removeLast().union(each.get(i)));
        }
        return groups;
    }

    private List<Region> regions(List<Ranges> groups) {
        List<Region> all = new ArrayList<>();
        for (Ranges group : groups) {
            Region region = new Region();
            for (Ranges part : parts) {
                if (part.overlaps(group)) {
                    region.parts.add(part);
                }
            }
            all.add(region);
        }
        return all;
    }

    private int perRound() {
        int domains = 0;
        for (Region region : regions) {
            domains += region.parts.size() / size;
        }
        return domains;
    }

    /** Whether the node has a domain for each rank. */
    boolean suffice() {
        return (long) ranks * size <= parts.size();
    }

    /** Whether {@code ppr} puts more ranks into a region than it has domains. */
    boolean overfillARegion() {
        int[] taken = new int[regions.size()];
        for (int rank = 0; rank < ranks && areRegionsFixed(); rank++) {
            int region = fixedRegionOf(rank);
            if (++taken[region] > regions.get(region).parts.size() / size) {
                return true;
            }
        }
        return false;
    }

    private boolean areRegionsFixed() {
        return binding.ranksPerPart() > 0 && binding.across() == binding.spread() && regions.size() > 1;
    }

    private int fixedRegionOf(int rank) {
        return rank / binding.ranksPerPart() % regions.size();
    }

    /** Returns each rank's CPUs. */
    List<Ranges> deal() {
        List<Ranges> cpus = new ArrayList<>();
        for (int rank = 0; rank < ranks && areRegionsFixed(); rank++) {
            cpus.add(take(regions.get(fixedRegionOf(rank))));
        }
        while (cpus.size() < ranks) {
            List<Ranges> round = round(Math.clamp(perRound(), 1, ranks - cpus.size()));
            if (binding.bindTo().inOrder) {
                round.sort(Comparator.comparingInt(this::position));
            }
            cpus.addAll(round);
        }
        return cpus;
    }

    private List<Ranges> round(int count) {
        List<Ranges> round = new ArrayList<>();
        for (int turn = 0; round.size() < count; turn++) {
            for (Region region : regions) {
                boolean hasRoom = turn < region.parts.size() / size || size > parts.size();
                if (hasRoom && round.size() < count) {
                    round.add(take(region));
                }
            }
        }
        return round;
    }

    private Ranges take(Region region) {
        Ranges cpus = Ranges.NONE;
        for (int i = 0; i < Math.min(size, region.parts.size()); i++) {
            cpus = cpus.union(region.parts.get(region.next));
            region.next = (region.next + 1) % region.parts.size();
        }
        return cpus;
    }

    private int position(Ranges domain) {
        int position = 0;
        while (!parts.get(position).overlaps(domain)) {
            position++;
        }
        return position;
    }
}
