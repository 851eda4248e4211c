package dev.muster.runtime.scheduling;

import dev.muster.core.Refusal;
import dev.muster.runtime.placement.Occupancy;
import dev.muster.runtime.placement.Plan;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/**
 * Finds room beside other jobs for the layout that a job would have in a plain run. A job may oversubscribe a host only if it has
 * that host to itself.
 *
 * @param alone the job's plan on hosts that are idle
 * @param slots gives the number of slots of a host
 */
record PlainLayout(Plan alone, Occupancy others, ToIntFunction<String> slots) {
    /**
     * Returns nothing if the job has to wait.
     *
     * @param around maps the job beside the others and around some hosts, or refuses
     */
    Optional<Plan> find(Function<Set<String>, Plan> around) {
        int most = 0;
        for (int node = 0; node < alone.hosts().size(); node++) {
            most = Math.max(most, alone.map().ranksOn(node).length);
        }
        Set<String> tight = new HashSet<>();
        for (String host : others.slots().keySet()) {
            if (!hasRoom(host, most)) {
                tight.add(host);
            }
        }
        // A mapper fills up the hosts that are partly taken, which may split ranks that belong together.
        return attempt(around, Set.of()).or(() -> tight.isEmpty() ? Optional.empty() : attempt(around, tight));
    }

    private Optional<Plan> attempt(Function<Set<String>, Plan> around, Set<String> avoided) {
        try {
            Plan plan = around.apply(avoided);
            return fits(plan) ? Optional.of(plan.withUniverse(alone.universeSize())) : Optional.empty();
        } catch (Refusal e) {
            return Optional.empty();
        }
    }

    boolean fits(Plan plan) {
        boolean fits = plan.map().blocks().equals(alone.map().blocks());
        for (int node = 0; fits && node < plan.hosts().size(); node++) {
            fits = hasRoom(plan.hosts().get(node).name(), plan.map().ranksOn(node).length);
        }
        return fits;
    }

    private boolean hasRoom(String host, int ranks) {
        int held = others.slotsOn(host);
        return held == 0 || held + ranks <= slots.applyAsInt(host);
    }
}
