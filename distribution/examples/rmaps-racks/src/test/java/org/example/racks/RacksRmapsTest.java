package org.example.racks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.rmaps.Policy;
import dev.muster.rmaps.Rmaps;
import dev.muster.testkit.RmapsContract;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.TestProgram;
import dev.muster.testkit.VirtualLoop;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

/** The contract's tests are inherited. */
class RacksRmapsTest extends RmapsContract {
    @Override
    protected Rmaps component() {
        return new RacksRmaps();
    }

    @Override
    protected List<Policy> policies() {
        return List.of(new Policy(List.of()), new Policy(List.of("rack")));
    }

    @Test
    void takesRacksInTurnAndTheirHostsInTurn() {
        assertThat(hostOfRank("a=node[0-2]; b=NODE3", 6, 2, 2, 2, 2)).containsExactly(0, 3, 1, 3, 2, 0);
    }

    @Test
    void oversubscribesOnlyWhenEverySlotIsTaken() {
        assertThat(hostOfRank("a=node0;b=node1", 6, 1, 3)).containsExactly(0, 1, 1, 1, 0, 1);
    }

    @Test
    void refusesAHostWithoutARack() {
        assertThatThrownBy(() -> hostOfRank("a=node0", 1, 1, 1, 1)).hasMessageContaining("no rack for node[1-2]");
    }

    @Test
    void refusesALayoutThatMakesNoSense() {
        for (String layout : List.of("node0", "a=", "a=node0;b=node0")) {
            assertThatThrownBy(() -> hostOfRank(layout, 1, 1)).hasMessageContaining("rmaps_racks_layout cannot be");
        }
    }

    /** Each host may take one rank more than it has slots. */
    private List<Integer> hostOfRank(String layout, int ranks, int... slots) {
        TestNode node = new TestNode(0, new VirtualLoop()).withParameter("rmaps_racks_layout", layout);
        int[] capacities = Arrays.stream(slots).map(free -> free + 1).toArray();
        TestProgram program = new TestProgram(OptionalInt.of(ranks), slots, capacities);
        component().open(node, policies().getLast()).orElseThrow().map(program);
        return program.hostOfRank();
    }
}
