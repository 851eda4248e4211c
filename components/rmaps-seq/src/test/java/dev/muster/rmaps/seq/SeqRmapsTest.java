package dev.muster.rmaps.seq;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.rmaps.Policy;
import dev.muster.rmaps.Rmaps;
import dev.muster.testkit.RmapsContract;
import dev.muster.testkit.TestProgram;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

class SeqRmapsTest extends RmapsContract {
    @Override
    protected Rmaps component() {
        return new SeqRmaps();
    }

    @Override
    protected List<Policy> policies() {
        return List.of(
                new Policy(List.of()),
                new Policy(List.of("cycle")),
                new Policy(List.of("cycle=core", "descending")),
                new Policy(List.of("seq")));
    }

    @Test
    void followsTheLinesAndNotTheSlots() {
        TestProgram program = new TestProgram(OptionalInt.empty(), new int[] {5, 0}, new int[] {5, 5});
        open(policies().getLast()).map(program);
        assertThat(program.hostOfRank()).containsExactly(0, 1, 0, 1);
    }
}
