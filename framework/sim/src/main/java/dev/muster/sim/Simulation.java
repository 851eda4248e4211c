package dev.muster.sim;

import dev.muster.core.Refusal;
import dev.muster.errmgr.Errmgr;
import dev.muster.hook.Hook;
import dev.muster.iof.Iof;
import dev.muster.mca.Catalog;
import dev.muster.mca.ComponentInfo;
import dev.muster.mca.Framework;
import dev.muster.mca.Selection;
import dev.muster.mca.Selector;
import dev.muster.mca.Settings;
import dev.muster.odls.Odls;
import dev.muster.oob.Oob;
import dev.muster.plm.Plm;
import dev.muster.pmi.Pmi;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.Installation;
import dev.muster.runtime.head.Head;
import dev.muster.runtime.hooks.SelectedHook;
import dev.muster.sim.checkers.EndChecker;
import dev.muster.sim.cluster.SimCluster;
import dev.muster.sim.cluster.SimNode;
import dev.muster.sim.cluster.Timeline;
import dev.muster.sim.cluster.Violation;
import dev.muster.sim.jobs.SimJob;
import dev.muster.sim.jobs.SimJobs;
import dev.muster.sim.scenario.JobScript;
import dev.muster.sim.scenario.Scenario;
import dev.muster.sstore.Sstore;
import dev.muster.stacks.Stacks;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run of a scenario: a real head on a simulated cluster, with the jobs that are submitted to it. */
final class Simulation {
    static final String SOURCE = "the simulator";

    private static final int KILLED = 137;

    /** The exit status and last message of the first job that failed, or else of the last job. */
    record Outcome(int status, String message) {}

    final SimCluster cluster;
    final SimJobs jobs;
    final SimNode headNode;

    private final Scenario scenario;
    private final Settings settings;
    private @Nullable Refusal noDvm;
    private int unfinished;

    Simulation(Catalog catalog, Settings given, Scenario scenario, long seed) {
        this.scenario = scenario;
        settings = given.copy();
        for (String framework : List.of(
                Oob.FRAMEWORK,
                Plm.FRAMEWORK,
                Odls.FRAMEWORK,
                Pmi.FRAMEWORK,
                Iof.FRAMEWORK,
                Sstore.FRAMEWORK,
                Stacks.FRAMEWORK)) {
            settings.set(framework, "sim", SOURCE);
        }
        if (!settings.get(Frameworks.TOPOLOGY.selection()).isEmpty()) {
            settings.set(Frameworks.TOPOLOGY.name(), "sim", SOURCE);
        }
        cluster = new SimCluster(catalog, settings, scenario.slotsPerHost(), seed);
        jobs = new SimJobs(cluster, scenario);
        headNode = cluster.newProcess(scenario.headHost(), 0, settings);
        standInForHooks(new Selector(catalog, settings, headNode));
    }

    private void standInForHooks(Selector selector) {
        if (selector.isAskedFor(Frameworks.HOOK)) {
            boolean any = !SelectedHook.allOf(selector).isEmpty();
            List<String> names = List.copyOf(settings.texts().keySet());
            // No lock may bring back a real hook, and no script is asked for.
            names.stream()
                    .filter(name -> name.startsWith("hook_"))
                    .forEach(name -> settings.set(
                            name,
                            name.startsWith("hook_script_")
                                    ? ""
                                    : settings.texts().getOrDefault(name, ""),
                            SOURCE));
            settings.set(Frameworks.REQUIRED_HOOKS.name(), "", SOURCE);
            settings.set(Frameworks.ENV_FOR.name(), "", SOURCE);
            settings.set(Hook.FRAMEWORK, any ? "sim" : settings.get(Frameworks.HOOK.selection()), SOURCE);
        }
    }

    /** Returns the components that the settings allow, the preferred first. */
    static List<String> allowed(Framework<?> framework, Catalog catalog, Settings settings) {
        String name = framework.name();
        return Selection.parse(name, settings.get(framework.selection()))
                .among(name, catalog, settings.source(name))
                .stream()
                .map(ComponentInfo::name)
                .toList();
    }

    /** Runs until nothing is due by the limit. Throws a violation if a checker objects. */
    Outcome run(long limitNs) {
        Head head = new Head(
                headNode,
                new Selector(cluster.catalog, settings, headNode),
                new Installation(SimCluster.VERSION, "", List.of(), List.of()),
                _ -> false,
                _ -> {});
        if (scenario.isDvm()) {
            startDvm(head);
        } else {
            submit(head, scenario.jobs().getFirst(), () -> headNode.exit("the head ended"));
            head.stopWhenEmpty();
        }
        try {
            cluster.time.run(limitNs);
        } finally {
            cluster.files.removeAll();
        }
        for (SimJob job : jobs.all) {
            if (job.status().isEmpty() && !headNode.wasKilled()) {
                throw new Violation("the job never ended"
                        + (job.lastMessage().isEmpty() ? "" : "; it last said: " + job.lastMessage()));
            }
        }
        EndChecker.requireNothingLeft(cluster);
        jobs.hooks.requireAllEpilogsRun(headNode);
        if (headNode.wasKilled()) {
            return new Outcome(KILLED, headNode.host + ": the head was lost");
        }
        if (noDvm != null) {
            return new Outcome(Refusal.EXIT_STATUS, String.valueOf(noDvm.getMessage()));
        }
        SimJob shown = jobs.all.stream()
                .filter(job -> job.status().orElseThrow() != 0)
                .findFirst()
                .orElse(jobs.all.getLast());
        return new Outcome(shown.status().orElseThrow(), shown.lastMessage());
    }

    private void submit(Head head, JobScript script, Runnable finished) {
        Settings own = settings.copy();
        if (!script.errmgr().isEmpty()) {
            own.set(Errmgr.FRAMEWORK, script.errmgr(), SOURCE);
        }
        SimJob _ = new SimJob(jobs, script, head, own, finished);
    }

    /** The DVM is stopped when its jobs have ended, and its hosts have been added and drained. */
    private void startDvm(Head head) {
        int last = scenario.hosts();
        Runnable stop = () -> head.stop(() -> headNode.exit("the head ended"));
        Runnable finished = () -> {
            if (--unfinished == 0) {
                headNode.post(stop);
            }
        };
        unfinished = scenario.jobs().size() + (scenario.resizes() ? 2 : 0);
        Runnable up = () -> {
            scenario.jobs()
                    .forEach(script -> headNode.afterNs(script.submitNs(), () -> submit(head, script, finished)));
            if (scenario.resizes()) {
                String leaving = "n" + (last - 1);
                headNode.within(500 * Timeline.MS, () -> add(head, last, last, finished, _ -> finished.run()));
                headNode.within(
                        500 * Timeline.MS,
                        () -> head.pool().drain(List.of(leaving), () -> {
                            jobs.queue.drained(cluster, leaving);
                            finished.run();
                        }));
            }
        };
        add(head, 1, scenario.resizes() ? last - 1 : last, up, refusal -> {
            noDvm = refusal;
            stop.run();
        });
    }

    private void add(Head head, int first, int last, Runnable up, Consumer<Refusal> failed) {
        head.pool().add(SimJob.placement(OptionalInt.empty(), scenario.hostList(first, last), false), up, refusal -> {
            if (!cluster.isHarmed()) {
                throw new Violation(
                        "the DVM could not add hosts, with no fault to explain it: " + refusal.getMessage());
            }
            failed.accept(refusal);
        });
    }
}
