package dev.muster.runtime.placement;

import dev.muster.core.Parameter;
import dev.muster.ras.Host;
import dev.muster.ras.Host.Basis;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Mapper;
import dev.muster.rmaps.Mapper.Slots;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.binding.Binding;
import dev.muster.runtime.binding.CpuSet;
import java.util.Optional;

/**
 * How a job counts slots, and where it may exceed them.
 *
 * @param strict whether the user has forbidden oversubscribing
 * @param unit what a rank takes {@code unitsPerRank} of, where slots come from the hardware
 * @param hasDefault whether the user has said how many slots a host without a count has
 * @param kinds the CPU set if it names kinds of cores, or ""
 */
record SlotRules(
        boolean oversubscribe,
        boolean strict,
        Slots slots,
        Level unit,
        int unitsPerRank,
        int slotsPerUnit,
        boolean hasDefault,
        String kinds) {
    static SlotRules of(PlacementRequest request, Mapper mapper, boolean oversubscribeByDefault) {
        boolean strict = !request.oversubscribe().orElse(true);
        Binding binding = request.binding();
        return new SlotRules(
                request.oversubscribe().orElse(oversubscribeByDefault),
                strict,
                strict && mapper.slots() == Slots.IGNORED ? Slots.CHECKED : mapper.slots(),
                binding.cpu(),
                Math.max(1, binding.cpusPerRank()),
                1,
                false,
                binding.keepsToKinds() ? binding.cpuSet() : "");
    }

    /** Returns the same with a number of slots, or one for each such part, on a host that has no count. Or refuses. */
    SlotRules withDefaultSlots(String parameter, String text) {
        if (text.isEmpty()) {
            return this;
        }
        Optional<Level> part = Level.named(text).filter(level -> !level.isCache());
        int count = part.isPresent()
                ? 1
                : Parameter.integer(parameter, 1, 1, Host.MAX_SLOTS, "").parse(text, "the settings");
        return new SlotRules(oversubscribe, strict, slots, part.orElse(Level.NODE), 1, count, true, kinds);
    }

    /** Whether the host's slots cannot be counted without its topology. */
    boolean countsCores(Host host) {
        return slots != Slots.IGNORED && (host.basis() == Basis.CORES || host.basis() == Basis.CORES_OR_MORE);
    }

    /** Whether nobody has said how many slots the host has. */
    boolean hasNoCount(Host host) {
        return host.basis() == Basis.STATED ? host.hasSlotsFromCores() : !hasDefault;
    }

    /** Whether the host gains slots, up to its cores, when the job has too few. */
    boolean mayGrow(Host host) {
        return slots == Slots.FILLED && host.basis() == Basis.MENTIONS;
    }

    boolean mayExceed(Host host) {
        return oversubscribe
                || (slots == Slots.IGNORED && host.slots() > 0)
                || (slots == Slots.CHECKED && host.basis() == Basis.MENTIONS)
                || (!strict && host.basis() == Basis.CORES_OR_MORE);
    }

    /** Returns what counts of the machine, for slots and for a mapper's parts; or refuses. */
    Topology countedPartOf(Topology machine) {
        return kinds.isEmpty() ? machine : new CpuSet(kinds).within(machine, unit);
    }

    int slotsOf(Topology machine) {
        return machine.count(unit) * slotsPerUnit / unitsPerRank;
    }

    /** How the slots come about, as in "one per 2 cores". */
    String ratio() {
        return (slotsPerUnit == 1 ? "one" : slotsPerUnit) + " per "
                + (unitsPerRank == 1 ? unit.noun() : unitsPerRank + " " + unit.noun() + "s")
                + (kinds.isEmpty() ? "" : " of --cpu-set " + kinds);
    }
}
