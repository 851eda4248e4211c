package dev.muster.runtime;

import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.errmgr.Failure;
import dev.muster.mca.Selector;
import dev.muster.mca.Settings;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.placement.NameService;
import dev.muster.runtime.placement.Occupancy;
import dev.muster.runtime.placement.PlacementRequest;
import dev.muster.runtime.placement.Plan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Maps a job as a launch would, and starts no rank. */
public final class Preview {
    /** What is known of a host that was contacted, or is this one: its hardware, and its ranks' CPUs by local rank. */
    public record Bound(Topology machine, List<Ranges> cpus) {}

    /** The plan, and by its nodes what is known of their binding. */
    public record Result(Plan plan, Map<Integer, Bound> bound) {}

    private final Fleet fleet;
    private final Mapping mapping;
    private final Consumer<Supplier<Result>> done;
    private boolean closing;

    /** When its daemons are gone again, {@code done} gets what gives the result or throws the refusal. */
    public Preview(
            Node node,
            Selector selector,
            Settings settings,
            Installation installation,
            UserTerminal terminal,
            Consumer<Supplier<Result>> done) {
        Daemon head = new Daemon(node, selector);
        this.done = done;
        fleet = new Fleet(
                head, settings, installation, false, terminal::say, (daemon, failure) -> cannotStart(List.of(failure)));
        mapping = new Mapping(new JobContext(node, selector, settings), fleet, null, () -> true, this::cannotStart);
    }

    public void start(PlacementRequest request, NameService nameService) {
        mapping.begin(request, nameService);
        mapping.start(Plan::bindsRanks, plan -> {
            Map<Integer, Bound> bound = new HashMap<>();
            mapping.bind(plan, Occupancy.NONE)
                    .forEach((node, cpus) -> bound.put(
                            node,
                            new Bound(
                                    fleet.census.machineOf(
                                            plan.hosts().get(node).name()),
                                    cpus)));
            finish(() -> new Result(plan, bound));
        });
    }

    private void cannotStart(List<Failure> failures) {
        Refusal reason = Summary.of(failures).asRefusal();
        finish(() -> {
            throw reason;
        });
    }

    private void finish(Supplier<Result> outcome) {
        if (!closing) {
            closing = true;
            fleet.close(() -> done.accept(outcome));
        }
    }
}
