package dev.muster.runtime;

import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.errmgr.Failure;
import dev.muster.mca.Selector;
import dev.muster.ras.Ras;
import dev.muster.rmaps.Rmaps;
import dev.muster.runtime.placement.Binder;
import dev.muster.runtime.placement.Destination;
import dev.muster.runtime.placement.NameService;
import dev.muster.runtime.placement.PlacementRequest;
import dev.muster.runtime.placement.Plan;
import dev.muster.runtime.placement.Planner;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Takes a job's options to its plan, starting daemons on the way only where the plan depends on what they report. */
final class Mapping {
    private final Daemon head;
    private final Fleet fleet;
    private final Consumer<Runnable> guarded;

    /** Each step runs through {@code guarded}, which deals with a refusal and may leave the step out. */
    Mapping(Daemon head, Fleet fleet, Consumer<Runnable> guarded) {
        this.head = head;
        this.fleet = fleet;
        this.guarded = guarded;
    }

    /** Calls back once the hosts of the plans that {@code needsDaemons} picks all have one. */
    void start(PlacementRequest request, NameService nameService, Predicate<Plan> needsDaemons, Consumer<Plan> done) {
        guarded.accept(() -> {
            Planner planner = head.selector().retry(() -> planner(request, nameService));
            fleet.cover(
                    planner.hostsToAsk(),
                    () -> guarded.accept(() -> {
                        Plan plan = planner.plan(fleet::machineOf);
                        fleet.cover(
                                needsDaemons.test(plan) ? plan.hosts() : List.of(),
                                () -> guarded.accept(() -> done.accept(plan)));
                    }));
        });
    }

    private Planner planner(PlacementRequest request, NameService nameService) {
        Selector.InTurn<Ras> allocators = head.selector().inTurn(Frameworks.RAS);
        Selector.InTurn<Rmaps> mappers = head.selector().inTurn(Frameworks.RMAPS);
        Planner planner = new Planner(head.node(), allocators, mappers, request, nameService);
        allocators.announceLast();
        mappers.announceLast();
        return planner;
    }

    /** Returns the CPUs of the ranks of each host that has a daemon, or refuses for all hosts that cannot bind theirs. */
    Map<Integer, List<Ranges>> bind(Plan plan) {
        Map<Integer, List<Ranges>> cpus = new HashMap<>();
        Summary refusals = new Summary();
        for (int node = 0; node < plan.hosts().size(); node++) {
            Destination host = plan.hosts().get(node);
            try {
                if (fleet.covers(host)) {
                    cpus.put(
                            node,
                            Binder.bind(
                                    plan.binding(),
                                    fleet.machineOf(host.name()),
                                    plan.map().ranksOn(node),
                                    plan.pinned()));
                }
            } catch (Refusal e) {
                refusals.add(Failure.of(e, host.name()));
            }
        }
        if (refusals.exitStatus() != 0) {
            throw refusals.asRefusal();
        }
        return cpus;
    }
}
