package dev.muster.sim;

import dev.muster.core.Refusal;
import dev.muster.mca.Catalog;
import dev.muster.mca.Settings;
import dev.muster.sim.cluster.SimCluster;
import dev.muster.sim.cluster.Traffic;
import dev.muster.sim.cluster.Violation;
import dev.muster.sim.scenario.JobScript;
import dev.muster.sim.scenario.Scenario;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * What it costs to take the stacks of a job with no faults.
 *
 * @param bytesToHead all that the head receives meanwhile
 */
public record StackMeasurement(int groups, double seconds, long messages, long bytesToHead) {
    private static final long LIMIT_NS = Duration.ofDays(365).toNanos();

    /** Launches a job whose ranks are in so many different functions, and takes their stacks. Refuses if these are wrong. */
    public static StackMeasurement run(
            Catalog catalog, Settings given, boolean headRunsRanks, int nodes, int ranksPerNode, int groups) {
        Settings settings = given.copy();
        // Its messages would be counted too.
        settings.set("sensor_heartbeat_timeout", "0", Simulation.SOURCE);
        int ranks = nodes * ranksPerNode;
        JobScript script = new JobScript(ranks, false, "", List.of(), 0, JobScript.Input.NONE, false, 0, 0);
        Simulation simulation = new Simulation(
                catalog, settings, new Scenario(nodes, ranksPerNode, headRunsRanks, false, false, List.of(script)), 0);
        SimCluster cluster = simulation.cluster;
        simulation.jobs.stackGroups = groups;
        List<Runnable> held = new ArrayList<>();
        List<StackMeasurement> result = new ArrayList<>();
        Runnable measure = () -> {
            long startNs = cluster.time.nowNs();
            cluster.traffic = new Traffic();
            simulation.jobs.all.getFirst().takeStacks(jobs -> {
                if (jobs.getFirst().tree().ranks().size() != ranks) {
                    throw new Violation(
                            "the stacks lack ranks: " + jobs.getFirst().remarks());
                }
                result.add(new StackMeasurement(
                        jobs.getFirst().tree().groups().size(),
                        (cluster.time.nowNs() - startNs) / 1e9,
                        cluster.traffic.messages(),
                        cluster.traffic.bytesToHead()));
                held.forEach(cluster.time::post);
            });
        };
        simulation.jobs.pace = (_, rank) -> {
            held.add(rank);
            if (held.size() == ranks) {
                simulation.headNode.after(Duration.ofSeconds(1), measure);
            }
        };
        try {
            Simulation.Outcome _ = simulation.run(LIMIT_NS);
        } catch (Violation e) {
            throw new Refusal(
                    String.valueOf(e.getMessage()),
                    "Check the parameters and any plug-in. If they are right, this is a bug in Muster.");
        }
        return result.getFirst();
    }
}
