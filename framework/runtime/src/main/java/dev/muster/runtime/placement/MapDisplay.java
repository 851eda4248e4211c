package dev.muster.runtime.placement;

import dev.muster.core.Ranges;
import dev.muster.ras.Host;
import java.util.List;

/** The texts that show a job's hosts and its map before it starts. */
public final class MapDisplay {
    private MapDisplay() {}

    public static String ofHosts(List<Host> hosts) {
        StringBuilder text = new StringBuilder("the job's hosts:");
        for (Host host : hosts) {
            boolean counted = host.basis() == Host.Basis.STATED || host.basis() == Host.Basis.MENTIONS;
            text.append("\n  ")
                    .append(host.name())
                    .append(": ")
                    .append(counted ? SlotShortage.counted(host.slots(), "slot") : "no count")
                    .append(" from ")
                    .append(host.origin().source());
        }
        return text.toString();
    }

    public static String ofRanks(Plan plan) {
        StringBuilder text = new StringBuilder("the job's map:");
        for (int node = 0; node < plan.hosts().size(); node++) {
            text.append("\n  ")
                    .append(plan.hosts().get(node).name())
                    .append(": ")
                    .append(Ranges.of(plan.map().ranksOn(node)).named("rank"));
        }
        return text.toString();
    }
}
