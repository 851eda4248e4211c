package dev.muster.runtime;

import static java.util.Objects.requireNonNull;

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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Takes a job's options to its plan, starting daemons on the way only where the plan depends on what they report. */
final class Mapping {
    private final Daemon head;
    private final Fleet fleet;
    private final BooleanSupplier wanted;
    private final Consumer<List<Failure>> failed;
    private @Nullable Planner planner;

    /** No step is taken unless {@code wanted} holds. */
    Mapping(Daemon head, Fleet fleet, BooleanSupplier wanted, Consumer<List<Failure>> failed) {
        this.head = head;
        this.fleet = fleet;
        this.wanted = wanted;
        this.failed = failed;
    }

    /** Calls back once the hosts of the plans that {@code needsDaemons} picks all have one. */
    void start(PlacementRequest request, NameService nameService, Predicate<Plan> needsDaemons, Consumer<Plan> done) {
        guarded(() -> {
            Planner first = head.selector().retry(() -> planner(request, nameService));
            planner = first;
            cover(first.hostsToAsk(), failed, () -> {
                Plan plan = first.plan(fleet::machineOf);
                cover(needsDaemons.test(plan) ? plan.hosts() : List.of(), failed, () -> done.accept(plan));
            });
        });
    }

    /** Maps the job again after a failure, and calls back when the plan's hosts all have a daemon. */
    void again(Function<Planner, Plan> plan, List<Integer> programSizes, Consumer<Plan> done) {
        again(plan, programSizes, done, new ArrayList<>());
    }

    private void again(Function<Planner, Plan> plan, List<Integer> sizes, Consumer<Plan> done, List<Failure> down) {
        Runnable retry = () -> again(plan, sizes, done, down);
        Consumer<List<Failure>> mapAround = failures -> {
            down.addAll(failures);
            retry.run();
        };
        Set<String> unreachable = new HashSet<>();
        down.forEach(failure -> unreachable.add(failure.host()));
        Set<String> doubtful = fleet.silentHosts();
        doubtful.addAll(unreachable);
        List<Failure> shortage = new ArrayList<>();
        // A silent host is tried only if the others do not suffice.
        for (Set<String> avoided : List.of(doubtful, unreachable)) {
            try {
                if (!wanted.getAsBoolean()) {
                    return;
                }
                Planner around = requireNonNull(planner).around(avoided, sizes);
                List<Destination> unknown = new ArrayList<>(around.hostsToAsk());
                unknown.removeIf(fleet::knowsMachineOf);
                if (unknown.isEmpty()) {
                    Plan made = plan.apply(around);
                    List<Destination> hosts = made.hosts();
                    cover(hosts, mapAround, () -> {
                        if (hosts.stream().allMatch(fleet::covers)) {
                            done.accept(made);
                        } else {
                            retry.run();
                        }
                    });
                } else {
                    cover(unknown, mapAround, retry);
                }
                return;
            } catch (Refusal e) {
                shortage = new ArrayList<>(down);
                shortage.add(new Failure(
                        Failure.Kind.OTHER,
                        Refusal.EXIT_STATUS,
                        Ranges.NONE,
                        "",
                        "cannot restart: " + e.getMessage(),
                        ""));
            }
        }
        failed.accept(shortage);
    }

    private void cover(List<Destination> hosts, Consumer<List<Failure>> notUp, Runnable up) {
        fleet.cover(hosts, () -> guarded(up), notUp);
    }

    /** Takes a step if it is still wanted, and deals with its refusal. */
    void guarded(Runnable step) {
        try {
            if (wanted.getAsBoolean()) {
                step.run();
            }
        } catch (Refusal e) {
            failed.accept(List.of(Failure.of(e, "")));
        }
    }

    private Planner planner(PlacementRequest request, NameService nameService) {
        Selector.InTurn<Ras> allocators = head.selector().inTurn(Frameworks.RAS);
        Selector.InTurn<Rmaps> mappers = head.selector().inTurn(Frameworks.RMAPS);
        Planner made = new Planner(head.node(), allocators, mappers, request, nameService);
        allocators.announceLast();
        mappers.announceLast();
        return made;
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
