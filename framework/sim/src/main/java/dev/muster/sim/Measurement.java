package dev.muster.sim;

import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.grpcomm.Grpcomm;
import dev.muster.mca.Catalog;
import dev.muster.mca.Settings;
import dev.muster.runtime.Frameworks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Launches a job with no faults, and has all of its ranks enter one fence at the same moment. */
public final class Measurement {
    /** Stands in the place of a component's name where the runtime chooses for each operation. */
    public static final String DEFAULT = "default";

    private static final int PROBE_NODES = 64;
    private static final long LIMIT_NS = Duration.ofDays(365).toNanos();

    private record Phase(long endNs, Traffic traffic) {}

    private final Catalog catalog;
    private final Settings given;
    private final boolean headRunsRanks;

    public Measurement(Catalog catalog, Settings given, boolean headRunsRanks) {
        this.headRunsRanks = headRunsRanks;
        this.catalog = catalog;
        this.given = given;
    }

    /** The grpcomm components that the settings allow. */
    public List<String> components() {
        return World.allowed(Frameworks.GRPCOMM, catalog, given);
    }

    /** Extrapolates from two small runs how many messages the fence takes. Gives 0 for a job as small as those. */
    public double estimateMessages(String grpcomm, int nodes, int bytesPerRank) {
        if (nodes <= 4 * PROBE_NODES) {
            return 0;
        }
        double small = run(grpcomm, PROBE_NODES, 1, Math.min(1, bytesPerRank)).messages();
        double large =
                run(grpcomm, 4 * PROBE_NODES, 1, Math.min(1, bytesPerRank)).messages();
        return small * Math.pow((double) nodes / PROBE_NODES, Math.log(large / small) / Math.log(4));
    }

    /** No bytes make the fence a barrier. Refuses if the job fails, or a checker finds fault. */
    public Figures run(String grpcomm, int nodes, int ranksPerNode, int bytesPerRank) {
        Settings settings = World.copy(given);
        if (!grpcomm.equals(DEFAULT)) {
            settings.set(Grpcomm.FRAMEWORK, grpcomm, World.SOURCE);
        }
        // Their messages would be counted as the fence's.
        settings.set("sensor_heartbeat_timeout", "0", World.SOURCE);
        settings.set("pmi_base_fence_warning", "0", World.SOURCE);
        Job.Fence fence = new Job.Fence(Ranges.below(nodes * ranksPerNode), bytesPerRank, bytesPerRank == 0);
        World world =
                new World(catalog, settings, new Job(nodes, ranksPerNode, headRunsRanks, false, List.of(fence)), 0);
        List<Phase> phases = keepInStep(world);
        try {
            world.startHead();
            world.time.run(LIMIT_NS);
            world.end.check(world, 0);
        } catch (Violation e) {
            throw new Refusal(
                    "with grpcomm " + grpcomm + ", " + e.getMessage(),
                    "Check the parameters and any plug-in. If they are right, this is a bug in Muster.");
        }
        Phase launch = phases.getFirst();
        Traffic traffic = phases.getLast().traffic;
        BitSet peersOfHead = launch.traffic.peersOfHead();
        peersOfHead.or(traffic.peersOfHead());
        return new Figures(
                grpcomm,
                launch.endNs / 1e9,
                (phases.getLast().endNs - launch.endNs) / 1e9,
                traffic.messages(),
                traffic.bytes(),
                traffic.connections(),
                traffic.busiestMessages(),
                traffic.busiestBytes(),
                peersOfHead.cardinality(),
                launch.traffic.mostBytesFromHead());
    }

    /** Holds the ranks before the fence and after it until all are there, and notes each phase as it ends. */
    private static List<Phase> keepInStep(World world) {
        List<Phase> phases = new ArrayList<>();
        List<Runnable> held = new ArrayList<>();
        world.pace = (_, rank) -> {
            held.add(rank);
            if (held.size() == world.job.ranks()) {
                phases.add(new Phase(world.time.nowNs(), world.traffic));
                world.traffic = new Traffic();
                held.forEach(world.time::post);
                held.clear();
            }
        };
        return phases;
    }
}
