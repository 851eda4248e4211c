package dev.muster.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.errmgr.Errmgr;
import dev.muster.errmgr.Failure;
import dev.muster.errmgr.JobControl;
import dev.muster.mca.Settings;
import dev.muster.sim.cluster.SimNode;
import dev.muster.sim.cluster.Timeline;
import dev.muster.sim.scenario.JobScript;
import dev.muster.sim.scenario.Scenario;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/** A run whose faults are placed by hand, so that no seed's history matters. Each step of a rank takes a second. */
final class ScriptedRun {
    private static final long SECOND = 1000 * Timeline.MS;

    final ClassPathCatalog catalog = new ClassPathCatalog();
    final Settings settings = new Settings();

    String errmgr = "autor";
    int hosts = 4;
    int ranks = 3;
    int outputBytes = 96;
    JobScript.Input input = JobScript.Input.NONE;
    boolean saves;
    int workers;
    int dvmJobs;
    long secondJobNs;
    long seed;

    private final List<Consumer<Simulation>> events = new ArrayList<>();

    ScriptedRun() {
        set("compress", "none");
    }

    ScriptedRun set(String name, String value) {
        settings.set(name, value, "the test");
        return this;
    }

    /** Puts one of the test's own in the place of every errmgr. It may let a job go on. */
    void useErrmgr(BiFunction<Node, JobControl, Consumer<Failure>> open) {
        catalog.replacing(Errmgr.class, _ -> new Errmgr() {
            @Override
            public boolean survivesFailures() {
                return true;
            }

            @Override
            public Consumer<Failure> open(Node node, JobControl job) {
                return open.apply(node, job);
            }
        });
    }

    /** The first ranks start after about half a second. */
    ScriptedRun at(double seconds, Consumer<Simulation> event) {
        events.add(simulation -> simulation.cluster.time.at((long) (seconds * SECOND), () -> event.accept(simulation)));
        return this;
    }

    ScriptedRun killRankOn(String host, double seconds) {
        return at(
                seconds,
                simulation -> assertThat(simulation.jobs.killRank(run -> run.daemon.host.equals(host)))
                        .isPresent());
    }

    ScriptedRun daemonOn(String host, double seconds, Consumer<SimNode> fault) {
        return at(
                seconds,
                simulation -> fault.accept(simulation.cluster.processesOn(host).getLast()));
    }

    /** Every job has four steps, and each host one slot. The head is on a host of its own. */
    Simulation prepare() {
        Ranges fence = errmgr.equals("restart") ? Ranges.NONE : Ranges.below(ranks);
        LongFunction<JobScript> job = submitNs -> new JobScript(
                ranks,
                false,
                errmgr,
                Collections.nCopies(4, new JobScript.Step(fence, 8, false)),
                outputBytes,
                input,
                saves,
                workers,
                submitNs);
        List<JobScript> jobs = new ArrayList<>(List.of(job.apply(0)));
        jobs.addAll(Collections.nCopies(Math.max(0, dvmJobs - 1), job.apply(secondJobNs)));
        Scenario scenario = new Scenario(hosts, 1, false, dvmJobs > 0, false, jobs);
        Simulation simulation = new Simulation(catalog, settings, scenario, seed);
        simulation.jobs.pace = (node, rank) -> node.afterNs(SECOND, rank);
        simulation.jobs.slowestIoNs = 100 * Timeline.MS;
        events.forEach(event -> event.accept(simulation));
        return simulation;
    }

    Simulation.Outcome run() {
        return prepare().run(SeedRun.LIMIT_NS);
    }
}
