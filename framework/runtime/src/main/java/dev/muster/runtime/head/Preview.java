package dev.muster.runtime.head;

import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.errmgr.Failure;
import dev.muster.mca.Selector;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.Installation;
import dev.muster.runtime.daemon.Daemon;
import dev.muster.runtime.fleet.Fleet;
import dev.muster.runtime.hooks.SelectedHook;
import dev.muster.runtime.job.JobRequest;
import dev.muster.runtime.placement.NameService;
import dev.muster.runtime.placement.Occupancy;
import dev.muster.runtime.placement.Plan;
import dev.muster.runtime.scheduling.JobMapper;
import dev.muster.runtime.summary.Summary;
import dev.muster.topology.TopologyQuery;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Maps a job as a launch would, and starts no rank. */
public final class Preview {
    /** What is known of a host that was contacted, or is this one: its hardware, and its ranks' CPUs by local rank. */
    public record Bound(Topology machine, List<Ranges> cpus) {}

    /** The plan, and by its nodes what is known of their binding. */
    public record Result(Plan plan, Map<Integer, Bound> bound) {}

    private final Node node;
    private final Selector selector;
    private final Fleet fleet;
    private final Consumer<String> log;
    private final Consumer<Supplier<Result>> done;
    private boolean closing;

    /** When its daemons are gone again, {@code done} gets what gives the result or throws the refusal. */
    public Preview(
            Node node,
            Selector selector,
            Installation installation,
            Consumer<String> log,
            Consumer<Supplier<Result>> done) {
        this.node = node;
        this.selector = selector;
        this.log = log;
        this.done = done;
        fleet = new Fleet(new Daemon(node, selector), installation, log, (_, _) -> {});
    }

    /** With an {@code assumed} topology, every host is taken to have that, and none is contacted. */
    public void start(JobRequest job, Optional<Topology> assumed, NameService names) {
        Steps steps = new Steps(job);
        JobMapper mapper = new JobMapper(node, selector, fleet, job.placement(), names, Optional.empty(), steps);
        Consumer<Plan> mapped = plan -> {
            mapper.warnOfUnusedGpus(plan, log);
            Map<Integer, Bound> bound = new HashMap<>();
            mapper.bind(plan, Occupancy.NONE).forEach((position, cpus) -> {
                String host = plan.hosts().get(position).name();
                bound.put(position, new Bound(fleet.table().machineOf(host), cpus));
            });
            finish(() -> new Result(plan, bound));
        };
        steps.resume(() -> {
            checkHooks();
            if (assumed.isPresent()) {
                fleet.table().assume(assumed.get());
                mapped.accept(mapper.mapUnasked());
            } else {
                mapper.mapAlone(plan -> plan.bindsRanks() || mapper.needsFullTopology(), mapped);
            }
        });
    }

    /** Refuses the choice of hooks as a run would, and runs none. */
    private void checkHooks() {
        if (selector.isAskedFor(Frameworks.HOOK)) {
            for (SelectedHook choice : SelectedHook.allOf(selector)) {
                if (choice.forEnv()) {
                    choice.checkEnvFor(selector.required(Frameworks.HOOK, choice.name(), "the job"));
                }
            }
        }
    }

    private void finish(Supplier<Result> outcome) {
        if (!closing) {
            closing = true;
            fleet.close(() -> done.accept(outcome));
        }
    }

    private final class Steps implements JobMapper.Client {
        private final JobRequest job;

        Steps(JobRequest job) {
            this.job = job;
        }

        @Override
        public TopologyQuery topologyQuery() {
            return job.topologyQuery(node.environment());
        }

        @Override
        public void resume(Runnable step) {
            try {
                step.run();
            } catch (Refusal e) {
                cannotPlace(List.of(Failure.of(e, "")));
            }
        }

        @Override
        public void cannotPlace(List<Failure> reasons) {
            Refusal reason = Summary.of(reasons).asRefusal();
            finish(() -> {
                throw reason;
            });
        }
    }
}
