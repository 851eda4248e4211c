package dev.muster.runtime.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Refusal;
import dev.muster.core.TaskMap;
import dev.muster.runtime.binding.Binding;
import dev.muster.runtime.placement.Destination;
import dev.muster.runtime.placement.Moves;
import dev.muster.runtime.placement.Occupancy;
import dev.muster.runtime.placement.Plan;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Each host has four slots. */
class PlainLayoutTest {
    /** Takes one letter for each rank, which is its host. */
    private static Plan plan(String ranks, int universe) {
        List<Integer> hosts = ranks.chars().distinct().boxed().toList();
        return new Plan(
                hosts.stream()
                        .map(host -> new Destination(Character.toString(host), null, false, ""))
                        .toList(),
                TaskMap.of(ranks.chars().map(host -> hosts.indexOf(host)).toArray()),
                List.of(ranks.length()),
                universe,
                Binding.DEFAULT,
                Map.of(),
                Moves.NONE);
    }

    private static Optional<Plan> find(String alone, Map<String, Integer> held, Function<Set<String>, String> mapper) {
        return new PlainLayout(plan(alone, 8), new Occupancy(held, Map.of(), Map.of()), _ -> 4)
                .find(avoided -> plan(mapper.apply(avoided), 1));
    }

    @Test
    void aJobBesideOthersKeepsItsUniverse() {
        assertThat(find("aa", Map.of("a", 2), _ -> "aa").map(Plan::universeSize))
                .contains(8);
    }

    @Test
    void onlyAnIdleHostIsOversubscribed() {
        assertThat(find("aa", Map.of("a", 3), _ -> "aa")).isEmpty();
        assertThat(find("aaaaa", Map.of("a", 1), _ -> "aaaaa")).isEmpty();
        assertThat(find("aaaaa", Map.of("b", 1), _ -> "aaaaa")).isPresent();
    }

    @Test
    void ranksThatShareAHostAreNotSplit() {
        assertThat(find("aa", Map.of("a", 3), avoided -> avoided.contains("a") ? "bb" : "ab")
                        .map(plan -> plan.hosts().getFirst().name()))
                .contains("b");
    }

    @Test
    void ranksOnSeveralHostsAreNotGathered() {
        assertThat(find("ab", Map.of("a", 4), _ -> "bb")).isEmpty();
    }

    @Test
    void aJobWaitsIfTheMapperRefuses() {
        assertThat(find("aa", Map.of("a", 4), _ -> {
                    throw new Refusal("too few slots", "Wait.");
                }))
                .isEmpty();
    }
}
