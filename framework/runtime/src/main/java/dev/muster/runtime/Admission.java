package dev.muster.runtime;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Loop;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.errmgr.Failure;
import dev.muster.runtime.placement.Destination;
import dev.muster.runtime.placement.Occupancy;
import dev.muster.runtime.placement.Plan;
import dev.muster.runtime.placement.Planner;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds a job a place around the hosts that are down and the jobs that run, and gets daemons up there. */
final class Admission {
    /**
     * What is to be placed.
     *
     * @param few makes a plan of a few ranks, while the job keeps its place; null for the whole job
     * @param problem goes before the reason why there is no place
     */
    record Wish(
            List<Integer> programSizes, @Nullable Function<Planner, Plan> few, String problem, Consumer<Plan> done) {}

    private static final Duration PAUSE = Duration.ofMillis(100);
    private static final int PATIENT_TRIES = 50;

    private final Mapping mapping;
    private final Fleet fleet;
    private final Seats seats;
    private final Seats.Seat seat;
    private final @Nullable Consumer<String> waits;
    private boolean waiting;
    private @Nullable Loop patientOn;
    private int tries;

    /** {@code waits} is told why the job waits for its turn. Without it, a job that does not fit now fails. */
    Admission(Venue venue, Mapping mapping, Seats.Seat seat, @Nullable Consumer<String> waits) {
        this.mapping = mapping;
        this.fleet = venue.fleet;
        this.seats = venue.seats;
        this.seat = seat;
        this.waits = waits;
    }

    /** A spawn often follows a disconnect from ranks that have yet to exit, so it tries for some seconds before it fails. */
    void bePatient(Loop loop) {
        patientOn = loop;
    }

    boolean isWaiting() {
        return waiting;
    }

    void place(Wish wish) {
        place(wish, new ArrayList<>());
    }

    private void place(Wish wish, List<Failure> down) {
        if (!attempt(wish, down, !seat.isTaken() && seats.waiting() > 0)) {
            int ahead = seat.isTaken() ? 0 : seats.waiting();
            seat.await(() -> {
                waiting = false;
                mapping.guarded(() -> attempt(wish, down, false));
                return !waiting;
            });
            requireNonNull(waits)
                    .accept("the job waits for free slots in the DVM"
                            + (ahead == 0 ? "" : ", behind " + ahead + " more"));
        }
    }

    /** Returns false if the job must wait. */
    private boolean attempt(Wish wish, List<Failure> down, boolean othersWait) {
        waiting = false;
        Set<String> unreachable = new HashSet<>();
        down.forEach(failure -> unreachable.add(failure.host()));
        Set<String> doubtful = fleet.census.silentHosts();
        doubtful.addAll(unreachable);
        List<Failure> reasons = new ArrayList<>();
        // A silent host is tried only if the others do not suffice.
        for (Set<String> avoided : List.of(doubtful, unreachable)) {
            try {
                waiting = mapping.isWanted() && !attemptAround(avoided, wish, down, othersWait);
                return !waiting;
            } catch (Refusal e) {
                reasons = new ArrayList<>(down);
                reasons.add(new Failure(
                        Failure.Kind.OTHER, Refusal.EXIT_STATUS, Ranges.NONE, "", wish.problem + e.getMessage(), ""));
            }
        }
        if (patientOn != null && ++tries < PATIENT_TRIES) {
            patientOn.after(PAUSE, () -> mapping.guarded(() -> place(wish, down)));
        } else {
            mapping.fail(reasons);
        }
        return true;
    }

    private boolean attemptAround(Set<String> avoided, Wish wish, List<Failure> down, boolean othersWait) {
        Runnable retry = () -> place(wish, down);
        Consumer<List<Failure>> mapAround = failures -> {
            down.addAll(failures);
            retry.run();
        };
        Planner planner = mapping.planner().around(avoided, wish.programSizes);
        Occupancy others = seat.others();
        List<Destination> unknown = new ArrayList<>(planner.beside(others).hostsToAsk());
        unknown.removeIf(fleet.census::knowsMachineOf);
        if (!unknown.isEmpty()) {
            mapping.cover(unknown, mapAround, retry);
            return true;
        }
        Plan plan = wish.few != null ? wish.few.apply(planner.beside(others)) : wholeJob(planner, others, othersWait);
        if (plan == null) {
            fleet.probe(mapping.planner().hosts(), seats::review);
            return false;
        }
        boolean unchecked = wish.few == null && !plan.hosts().stream().allMatch(fleet.census::knowsMachineOf);
        if (wish.few == null && !unchecked) {
            seat.take(plan);
        }
        // Binding can be checked only on hardware that is known.
        mapping.cover(plan.hosts(), mapAround, () -> {
            if (!unchecked && plan.hosts().stream().allMatch(fleet.census::covers)) {
                wish.done.accept(plan);
            } else {
                retry.run();
            }
        });
        return true;
    }

    /** Returns null if it has to wait, and refuses if that would not help. */
    private @Nullable Plan wholeJob(Planner planner, Occupancy others, boolean othersWait) {
        if (waits == null) {
            return plan(planner, others);
        }
        Plan alone = plan(planner, Occupancy.NONE);
        try {
            return othersWait ? null : others.slots().isEmpty() ? alone : plan(planner, others);
        } catch (Refusal e) {
            return null;
        }
    }

    private Plan plan(Planner planner, Occupancy others) {
        Plan plan = planner.beside(others).plan(fleet.census::machineOf);
        if (plan.bindsRanks()) {
            mapping.bind(plan, others);
        }
        return plan;
    }
}
