package dev.muster.sim;

import static dev.muster.sim.cluster.Timeline.MS;
import static dev.muster.sim.scenario.Scenario.pick;

import dev.muster.compress.Compress;
import dev.muster.grpcomm.Grpcomm;
import dev.muster.mca.Catalog;
import dev.muster.mca.Settings;
import dev.muster.routed.Routed;
import dev.muster.runtime.Frameworks;
import dev.muster.sim.cluster.SimOob;
import dev.muster.sim.cluster.Violation;
import dev.muster.sim.jobs.SimJobs;
import dev.muster.sim.scenario.Scenario;
import dev.muster.topology.TopologySource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The run of one seed, which decides the hosts, the jobs, the components and the faults.
 *
 * @param story what was run, and what befell it
 * @param history a digest of every frame's time, ends and length
 * @param status that of the first job that failed, or 0; 137 if the head was lost, and -1 after a violation
 * @param message that job's last
 * @param violation empty if the checkers found nothing
 */
public record SeedRun(long seed, List<String> story, String history, int status, String message, String violation) {
    /** Far beyond all the faults and timeouts of a run, added up. */
    static final long LIMIT_NS = 3_600_000 * MS;

    /** Runs the seed's jobs without faults, which shows how many frames there are to strike, and then with them. */
    public static SeedRun run(Catalog catalog, Settings given, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        Settings settings = given.copy();
        // Nothing is packed, but a snapshot names a packer.
        boolean canSave =
                Simulation.allowed(Frameworks.COMPRESS, catalog, settings).contains("none");
        settings.set(Compress.FRAMEWORK, canSave ? "none" : "", Simulation.SOURCE);
        if (seed % 4 == 3) {
            // A job that names a source has each of its daemons read the full topology.
            settings.set(TopologySource.FRAMEWORK, "sim", Simulation.SOURCE);
        }
        Scenario scenario = Scenario.draw(random, Simulation.allowed(Frameworks.ERRMGR, catalog, settings), canSave);
        List<String> story = new ArrayList<>(List.of(scenario + ", with" + drawComponents(catalog, settings, random)));
        scenario.jobs().forEach(job -> story.add("a job of " + job));
        Simulation calm = new Simulation(catalog, settings, scenario, seed);
        SeedRun undisturbed = attempt(calm, List.of(), seed, story);
        long frames = calm.cluster.traffic.messages();
        return !undisturbed.violation.isEmpty() || frames == 0
                ? undisturbed
                : attempt(new Simulation(catalog, settings, scenario, seed), Faults.draw(random, frames), seed, story);
    }

    /** Sets what the user has left open, and returns it as options. */
    private static String drawComponents(Catalog catalog, Settings settings, SplittableRandom random) {
        List<String> collectives = new ArrayList<>(Simulation.allowed(Frameworks.GRPCOMM, catalog, settings));
        // With all of them, the choice is made for each operation.
        collectives.add(String.join(",", collectives));
        Map<String, String> drawn = new TreeMap<>();
        drawn.put("routed_tree_radix", pick(List.of("1", "2", "3", "5", "32"), random));
        drawn.put(SimOob.ANY_PEER.name(), Boolean.toString(random.nextInt(5) > 0));
        drawn.put(Frameworks.INPUT_LIMIT.name(), pick(List.of("5000", "16777216", "16777216"), random));
        drawn.keySet().removeIf(name -> !settings.source(name).equals("default"));
        drawn.put(Grpcomm.FRAMEWORK, pick(collectives, random));
        drawn.put(Routed.FRAMEWORK, pick(Simulation.allowed(Frameworks.ROUTED, catalog, settings), random));
        drawn.forEach((name, value) -> settings.set(name, value, Simulation.SOURCE));
        return drawn.entrySet().stream().map(setting -> " " + setting).collect(Collectors.joining());
    }

    private static SeedRun attempt(Simulation simulation, List<Faults.Fault> plan, long seed, List<String> jobLines) {
        SplittableRandom random = simulation.cluster.random;
        SimJobs jobs = simulation.jobs;
        Faults faults = new Faults(simulation, plan);
        long computeNs = pick(List.of(1L, MS, 200 * MS), random);
        int slots = jobs.scenario.hosts() * jobs.scenario.slotsPerHost();
        jobs.slowestIoNs = pick(List.of(1L, MS, 100 * MS), random);
        jobs.pace = (node, rank) -> {
            node.within(computeNs, rank);
            if (random.nextInt(2 * slots) == 0) {
                simulation.headNode.post(pick(jobs.all, random)::interfere);
            }
        };
        Simulation.Outcome outcome = new Simulation.Outcome(-1, "");
        String violation = "";
        try {
            outcome = simulation.run(LIMIT_NS);
        } catch (RuntimeException e) {
            violation = String.valueOf(Violation.of(e).getMessage());
        }
        List<String> story =
                Stream.concat(jobLines.stream(), faults.log.stream()).toList();
        return new SeedRun(
                seed,
                story,
                Long.toHexString(simulation.cluster.traffic.digest()),
                outcome.status(),
                outcome.message(),
                violation);
    }
}
