package dev.muster.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Refusal;
import dev.muster.rmaps.Mapper;
import dev.muster.rmaps.Policy;
import dev.muster.rmaps.Program;
import dev.muster.rmaps.Rmaps;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** What every rmaps component must do, on seeded random programs. */
public abstract class RmapsContract {
    private static final int PROGRAMS = 300;

    protected RmapsContract() {}

    protected abstract Rmaps component();

    /** Policies that the component accepts, one for each way in which it maps. */
    protected abstract List<Policy> policies();

    protected final Mapper open(Policy policy) {
        return component().open(new TestNode(0, new VirtualLoop()), policy).orElseThrow();
    }

    @Test
    public void leavesAnUnknownPolicyToOthers() {
        assertThat(component().open(new TestNode(0, new VirtualLoop()), new Policy(List.of("no-such-policy"))))
                .isEmpty();
        assertThat(component().policies()).isNotEmpty();
    }

    @Test
    public void placesEachRankOnceWithinTheLimitsOrRefuses() {
        for (Policy policy : policies()) {
            int mapped = 0;
            for (int seed = 0; seed < PROGRAMS; seed++) {
                TestProgram program = program(seed);
                Optional<List<Integer>> placement = map(open(policy), program);
                if (placement.isPresent()) {
                    mapped++;
                    check(program, placement.get(), policy.mapBy() + " with seed " + seed);
                }
            }
            assertThat(mapped).as("programs mapped by %s", policy.mapBy()).isPositive();
        }
    }

    @Test
    public void givesTheSameAnswerWhateverItMappedBefore() {
        for (Policy policy : policies()) {
            Mapper used = open(policy);
            for (int seed = 0; seed < PROGRAMS; seed++) {
                assertThat(map(used, program(seed))).isEqualTo(map(open(policy), program(seed)));
            }
        }
    }

    private static void check(Program program, List<Integer> placement, String label) {
        assertThat(placement).as(label).isNotEmpty().hasSize(program.ranks().orElse(placement.size()));
        for (int host = 0; host < program.hostCount(); host++) {
            assertThat(Collections.frequency(placement, host)).as(label).isLessThanOrEqualTo(program.capacity(host));
        }
    }

    private static Optional<List<Integer>> map(Mapper mapper, TestProgram program) {
        try {
            mapper.map(program);
            return Optional.of(program.hostOfRank());
        } catch (Refusal refusal) {
            return Optional.empty();
        }
    }

    private static TestProgram program(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int[] free = random.ints(random.nextInt(1, 7), -1, 6).toArray();
        int mostExcess = random.nextBoolean() ? 0 : 4;
        int[] capacities = Arrays.stream(free)
                .map(slots -> Math.max(0, slots) + random.nextInt(mostExcess + 1))
                .toArray();
        int ranks = random.nextInt(16);
        return new TestProgram(ranks == 0 ? OptionalInt.empty() : OptionalInt.of(ranks), free, capacities);
    }
}
