package dev.muster.runtime.placement;

import dev.muster.core.Ranges;
import dev.muster.ras.Host;
import java.util.Map;

/** What other jobs hold of each host: slots, the CPUs that their ranks are bound to, and GPUs. */
public record Occupancy(Map<String, Integer> slots, Map<String, Ranges> cpus, Map<String, GpuLoad> gpus) {
    public static final Occupancy NONE = new Occupancy(Map.of(), Map.of(), Map.of());

    /** The origin of hosts that jobs share through one head, which therefore knows all that is held of them. */
    public static final Host.Origin POOL = new Host.Origin("the DVM", "muster dvm add");

    public int slotsOn(String host) {
        return slots.getOrDefault(host, 0);
    }

    public GpuLoad gpusOn(String host) {
        return gpus.getOrDefault(host, GpuLoad.NONE);
    }

    public Ranges cpusOn(String host) {
        return cpus.getOrDefault(host, Ranges.NONE);
    }
}
