package dev.muster.runtime;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.errmgr.Failure;
import dev.muster.mca.InTurn;
import dev.muster.ras.Host;
import dev.muster.ras.Ras;
import dev.muster.rmaps.Rmaps;
import dev.muster.runtime.placement.Destination;
import dev.muster.runtime.placement.NameService;
import dev.muster.runtime.placement.Occupancy;
import dev.muster.runtime.placement.PlacementRequest;
import dev.muster.runtime.placement.Plan;
import dev.muster.runtime.placement.Planner;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes a job's options to its plan, starting daemons on the way only where the plan depends on what they report. */
final class Mapping {
    private final JobContext context;
    private final Fleet fleet;
    private final @Nullable Supplier<List<Host>> offer;
    private final BooleanSupplier wanted;
    private final Consumer<List<Failure>> failed;
    private @Nullable PlacementRequest request;
    private @Nullable NameService nameService;
    private @Nullable Planner planner;
    private Consumer<Timing.Phase> ended = _ -> {};
    private List<Host> plannedOffer = List.of();

    /**
     * No step is taken unless {@code wanted} holds.
     *
     * @param offer the hosts, if they are not the ras component's to choose; a new list whenever they change
     */
    Mapping(
            JobContext context,
            Fleet fleet,
            @Nullable Supplier<List<Host>> offer,
            BooleanSupplier wanted,
            Consumer<List<Failure>> failed) {
        this.context = context;
        this.fleet = fleet;
        this.offer = offer;
        this.wanted = wanted;
        this.failed = failed;
    }

    void begin(PlacementRequest placement, NameService names) {
        request = placement;
        nameService = names;
    }

    void tellPhasesTo(Consumer<Timing.Phase> listener) {
        ended = listener;
    }

    /** For a job that is alone: calls back once the hosts of the plans that {@code needsDaemons} picks all have one. */
    void start(Predicate<Plan> needsDaemons, Consumer<Plan> done) {
        guarded(() -> cover(planner().hostsToAsk(), failed, () -> {
            Plan plan = planner().plan(fleet.census::machineOf);
            cover(needsDaemons.test(plan) ? plan.hosts() : List.of(), failed, () -> done.accept(plan));
        }));
    }

    void cover(List<Destination> hosts, Consumer<List<Failure>> notUp, Runnable up) {
        ended.accept(Timing.Phase.PLACING);
        int daemons = fleet.census.size();
        Consumer<Runnable> then = step -> {
            if (fleet.census.size() > daemons) {
                ended.accept(Timing.Phase.DAEMONS);
            }
            guarded(step);
        };
        fleet.cover(hosts, () -> then.accept(up), failures -> then.accept(() -> notUp.accept(failures)));
    }

    boolean isWanted() {
        return wanted.getAsBoolean();
    }

    void fail(List<Failure> reasons) {
        failed.accept(reasons);
    }

    /** Takes a step if it is still wanted, and deals with its refusal. */
    void guarded(Runnable step) {
        contained(() -> refusing(step));
    }

    /** In a DVM, what the step throws fails this job alone. */
    void contained(Runnable step) {
        if (context.node().loop() instanceof Containment containment) {
            containment.execute(step);
        } else {
            step.run();
        }
    }

    private void refusing(Runnable step) {
        try {
            if (isWanted()) {
                step.run();
            }
        } catch (Refusal e) {
            fail(List.of(Failure.of(e, "")));
        }
    }

    NameService nameService() {
        return requireNonNull(nameService);
    }

    /** The hosts for the jobs that this one spawns. */
    List<Host> hosts() {
        return offer == null ? planner().allHosts() : offer.get();
    }

    /** Reads the job's files when first called, and again when the offer has changed. Or refuses. */
    Planner planner() {
        List<Host> offered = offer == null ? List.of() : offer.get();
        if (planner == null || !offered.equals(plannedOffer)) {
            plannedOffer = offered;
            planner = context.selector().retry(this::newPlanner);
        }
        return planner;
    }

    private Planner newPlanner() {
        InTurn<Ras> allocators = context.selector().inTurn(Frameworks.RAS);
        InTurn<Rmaps> mappers = context.selector().inTurn(Frameworks.RMAPS);
        Planner made = new Planner(
                context.node(),
                offer == null ? allocators : List.<Ras>of((_, _) -> plannedOffer),
                mappers,
                requireNonNull(request).under(context.settings()),
                nameService());
        allocators.announceLast();
        mappers.announceLast();
        return made;
    }

    /** Returns the CPUs of the ranks of each host whose hardware is known, or refuses for all that cannot bind theirs. */
    Map<Integer, List<Ranges>> bind(Plan plan, Occupancy others) {
        Map<Integer, List<Ranges>> cpus = new HashMap<>();
        Summary refusals = new Summary();
        for (int node = 0; node < plan.hosts().size(); node++) {
            Destination host = plan.hosts().get(node);
            try {
                if (fleet.census.knowsMachineOf(host)) {
                    cpus.put(node, plan.cpusOn(node, fleet.census.machineOf(host.name()), others.cpusOn(host.name())));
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
