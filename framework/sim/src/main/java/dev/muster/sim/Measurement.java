package dev.muster.sim;

import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.grpcomm.Grpcomm;
import dev.muster.mca.Catalog;
import dev.muster.mca.Settings;
import dev.muster.runtime.Frameworks;
import dev.muster.sim.cluster.SimCluster;
import dev.muster.sim.cluster.SimNode;
import dev.muster.sim.cluster.Timeline;
import dev.muster.sim.cluster.Traffic;
import dev.muster.sim.cluster.Violation;
import dev.muster.sim.scenario.JobScript;
import dev.muster.sim.scenario.Scenario;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiConsumer;

/** Launches a job with no faults, and has all of its ranks enter one fence at the same moment. */
public final class Measurement {
    /** Stands in the place of a component's name where the runtime chooses for each operation. */
    public static final String DEFAULT = "default";

    private static final int PROBE_NODES = 64;
    private static final long QUIET_NS = 1000 * Timeline.MS;
    private static final long LIMIT_NS = Duration.ofDays(365).toNanos();

    private record Phase(long startNs, long endNs, Traffic traffic) {}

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
        return Simulation.allowed(Frameworks.GRPCOMM, catalog, given);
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
        Settings settings = given.copy();
        if (!grpcomm.equals(DEFAULT)) {
            settings.set(Grpcomm.FRAMEWORK, grpcomm, Simulation.SOURCE);
        }
        // Their messages would be counted as the fence's.
        settings.set("sensor_heartbeat_timeout", "0", Simulation.SOURCE);
        settings.set("pmi_base_fence_warning", "0", Simulation.SOURCE);
        int ranks = nodes * ranksPerNode;
        JobScript.Step fence = new JobScript.Step(Ranges.below(ranks), bytesPerRank, bytesPerRank == 0);
        JobScript job = new JobScript(ranks, false, "", List.of(fence), 0, JobScript.Input.NONE, false, 0, 0);
        Simulation simulation = new Simulation(
                catalog, settings, new Scenario(nodes, ranksPerNode, headRunsRanks, false, false, List.of(job)), 0);
        List<Phase> phases = new ArrayList<>();
        simulation.jobs.pace = new Lockstep(simulation.cluster, ranks, phases);
        try {
            Simulation.Outcome _ = simulation.run(LIMIT_NS);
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
                (phases.getLast().endNs - phases.getLast().startNs) / 1e9,
                traffic.messages(),
                traffic.bytes(),
                traffic.connections(),
                traffic.busiestMessages(),
                traffic.busiestBytes(),
                peersOfHead.cardinality(),
                launch.traffic.mostBytesFromHead());
    }

    /** Holds the ranks before the fence and after it until all are there, and notes each phase as it ends. */
    private static final class Lockstep implements BiConsumer<SimNode, Runnable> {
        private final SimCluster cluster;
        private final int ranks;
        private final List<Phase> phases;
        private final List<Runnable> held = new ArrayList<>();
        private long startNs;

        Lockstep(SimCluster cluster, int ranks, List<Phase> phases) {
            this.cluster = cluster;
            this.ranks = ranks;
            this.phases = phases;
        }

        @Override
        public void accept(SimNode node, Runnable rank) {
            held.add(rank);
            if (held.size() == ranks) {
                phases.add(new Phase(startNs, cluster.time.nowNs(), cluster.traffic));
                releaseWhenQuiet();
            }
        }

        /** Messages such as receipts trail a phase, and belong to neither. */
        private void releaseWhenQuiet() {
            cluster.traffic = new Traffic();
            cluster.time.after(QUIET_NS, () -> {
                if (cluster.traffic.messages() > 0) {
                    releaseWhenQuiet();
                } else {
                    startNs = cluster.time.nowNs();
                    held.forEach(cluster.time::post);
                    held.clear();
                }
            });
        }
    }
}
