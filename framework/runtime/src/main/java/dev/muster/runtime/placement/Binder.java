package dev.muster.runtime.placement;

import static dev.muster.runtime.placement.SlotShortage.counted;

import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.rmaps.CpuSlots;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Topology;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Works out the CPUs of one node's ranks. The daemon does it for the launch, and the head for {@code muster map}. */
public record Binder(Binding binding, Topology machine) {

    /**
     * Returns each rank's CPUs, which are none if it runs unbound, or refuses.
     *
     * @param pinned the ranks, of any node, whose cores a rankfile gives
     */
    public static List<Ranges> bind(Binding binding, Topology machine, int[] ranks, Map<Integer, CpuSlots> pinned) {
        Binder binder = new Binder(binding, machine);
        List<Ranges> cpus = new ArrayList<>(Collections.nCopies(ranks.length, Ranges.NONE));
        List<Integer> unpinned = new ArrayList<>();
        for (int i = 0; i < ranks.length && !binding.isOff(); i++) {
            CpuSlots slots = pinned.get(ranks[i]);
            if (slots == null) {
                unpinned.add(i);
            } else {
                cpus.set(i, binder.resolve(slots));
            }
        }
        // Fewer ranks than cores stay unbound, or two small jobs would both sit on core 0.
        boolean fillsNode = unpinned.size() == ranks.length && ranks.length == machine.count(Level.CORE);
        if (binding.isAskedFor() || fillsNode) {
            List<Ranges> dealt = binder.deal(unpinned.size());
            for (int i = 0; i < dealt.size(); i++) {
                cpus.set(unpinned.get(i), dealt.get(i));
            }
        }
        return cpus;
    }

    /** The same beside other jobs, whose ranks are bound to the CPUs {@code held}. */
    public static List<Ranges> bind(
            Binding binding, Topology machine, int[] ranks, Map<Integer, CpuSlots> pinned, Ranges held) {
        boolean free = held.isEmpty() || binding.overload();
        // A rankfile counts the cores of the whole machine.
        Topology usable = free || !pinned.isEmpty() ? machine : machine.without(held);
        if (!free && usable.cpus().isEmpty() && binding.isAskedFor()) {
            throw heldByOthers(held);
        }
        List<Ranges> cpus = bind(binding, usable, ranks, pinned);
        if (!free && cpus.stream().anyMatch(held::overlaps)) {
            throw heldByOthers(held);
        }
        return cpus;
    }

    private static Refusal heldByOthers(Ranges held) {
        return new Refusal("other jobs' ranks are bound to " + held.named("CPU"), "Use --bind-to none.");
    }

    private Ranges resolve(CpuSlots slots) {
        return slots.on(machine)
                .orElseThrow(() -> new Refusal(
                        "the rankfile's slot=" + slots + " is outside the " + available(Level.PACKAGE) + " and "
                                + available(Level.CORE) + " that may be used",
                        "Count sockets and cores from 0, among those that are allowed."));
    }

    /** Gives each rank cores or threads of its own, and then widens those to what it is bound to. */
    private List<Ranges> deal(int count) {
        Level target = binding.target().orElse(Level.CORE);
        boolean byThread = binding.isAskedFor() && (target == Level.HWTHREAD || binding.spread() == Level.HWTHREAD);
        Level unit = byThread ? Level.HWTHREAD : Level.CORE;
        int perRank = Math.max(1, binding.cpusPerRank());
        // Ranks that are bound to a whole socket share it in any case.
        boolean exclusive = !binding.overload() && (target == Level.HWTHREAD || target == Level.CORE || perRank > 1);
        if (exclusive && (long) count * perRank > machine.count(unit)) {
            throw tooFew(count, perRank, unit);
        }
        CpuAssigner assigner = new CpuAssigner(binding, machine, unit, perRank);
        for (int rank = 0; rank < count; rank++) {
            if (!assigner.assignNext(exclusive)) {
                throw new Refusal(
                        count + " ranks of " + counted(perRank, unit.noun()) + " each do not fit into the "
                                + available(binding.spread()) + " that may be used",
                        "Put fewer ranks on each, or map by slot.");
            }
        }
        Level whole = binding.target().orElse(unit);
        if (whole == unit) {
            return assigner.inOrder();
        }
        List<Ranges> wholes = CpuAssigner.cpusOf(machine, whole);
        List<Ranges> cpus = new ArrayList<>();
        for (Ranges own : assigner.inOrder()) {
            cpus.add(widen(own, wholes));
        }
        return cpus;
    }

    private static Ranges widen(Ranges own, List<Ranges> wholes) {
        Ranges cpus = Ranges.NONE;
        for (Ranges whole : wholes) {
            cpus = whole.overlaps(own) ? cpus.union(whole) : cpus;
        }
        return cpus;
    }

    private Refusal tooFew(int count, int perRank, Level unit) {
        return new Refusal(
                "cannot bind " + counted(count, "rank") + " to " + counted(perRank, unit.noun()) + " each: only "
                        + available(unit) + " may be used",
                "Put fewer ranks on the host, use --bind-to none, or let them share with --bind-to "
                        + unit.name().toLowerCase(Locale.ROOT) + ":overload-allowed.");
    }

    private String available(Level level) {
        return counted(machine.count(level), level.noun());
    }
}
