package dev.muster.runtime.placement;

import dev.muster.core.Ranges;
import dev.muster.ras.Host;
import java.util.Map;

/** What other jobs hold of each host: slots, and the CPUs that their ranks are bound to. */
public record Occupancy(Map<String, Integer> slots, Map<String, Ranges> cpus) {
    public static final Occupancy NONE = new Occupancy(Map.of(), Map.of());

    /** The origin of hosts that jobs share through one head, which therefore knows all that is held of them. */
    public static final Host.Origin POOL = new Host.Origin("the DVM", "muster dvm add");

    public int slotsOn(String host) {
        return slots.getOrDefault(host, 0);
    }

    public Ranges cpusOn(String host) {
        return cpus.getOrDefault(host, Ranges.NONE);
    }
}
