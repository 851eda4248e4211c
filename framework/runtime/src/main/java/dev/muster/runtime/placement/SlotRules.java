package dev.muster.runtime.placement;

import dev.muster.ras.Host;
import dev.muster.ras.Host.Basis;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Mapper;
import dev.muster.rmaps.Mapper.Slots;
import dev.muster.rmaps.Topology;

/**
 * How a job counts slots, and where it may exceed them.
 *
 * @param strict whether the user has forbidden oversubscribing
 * @param unit what a rank takes {@code unitsPerRank} of, where slots come from the hardware
 */
record SlotRules(boolean oversubscribe, boolean strict, Slots slots, Level unit, int unitsPerRank) {
    static SlotRules of(PlacementRequest request, Mapper mapper, boolean oversubscribeByDefault) {
        boolean strict = !request.oversubscribe().orElse(true);
        Binding binding = request.binding();
        boolean byThread =
                binding.spread() == Level.HWTHREAD || binding.target().orElse(Level.CORE) == Level.HWTHREAD;
        return new SlotRules(
                request.oversubscribe().orElse(oversubscribeByDefault),
                strict,
                strict && mapper.slots() == Slots.IGNORED ? Slots.CHECKED : mapper.slots(),
                byThread ? Level.HWTHREAD : Level.CORE,
                Math.max(1, binding.cpusPerRank()));
    }

    /** Whether the host's slots cannot be counted without its topology. */
    boolean countsCores(Host host) {
        return slots != Slots.IGNORED && (host.basis() == Basis.CORES || host.basis() == Basis.CORES_OR_MORE);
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

    int slotsOf(Topology machine) {
        return machine.count(unit) / unitsPerRank;
    }

    /** What makes one slot, as in "2 cores". */
    String slotSize() {
        return unitsPerRank == 1 ? unit.noun() : unitsPerRank + " " + unit.noun() + "s";
    }
}
