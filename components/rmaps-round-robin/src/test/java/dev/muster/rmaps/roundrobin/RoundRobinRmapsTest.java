package dev.muster.rmaps.roundrobin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.rmaps.Policy;
import dev.muster.rmaps.Rmaps;
import dev.muster.testkit.RmapsContract;
import dev.muster.testkit.TestProgram;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoundRobinRmapsTest extends RmapsContract {
    @Override
    protected Rmaps component() {
        return new RoundRobinRmaps();
    }

    @Override
    protected List<Policy> policies() {
        return List.of(
                new Policy(List.of()),
                new Policy(List.of("slot")),
                new Policy(List.of("node")),
                new Policy(List.of("socket", "span")));
    }

    @ParameterizedTest
    @CsvSource({
        "slot, 4,  3 1 2,  9 9 9, 0 0 0 1",
        "node, 6,  3 1 2,  9 9 9, 0 1 2 0 2 0",
        "slot, 7,  1 1 1,  1 9 9, 0 1 1 1 2 2 2",
        "node, 7,  1 1 1,  1 9 9, 0 1 2 1 2 1 2",
        "slot, 1,  -1 0 0, 9 9 9, 1",
        "node, 4,  0 1 0,  9 9 9, 1 2 0 1"
    })
    void deals(String mapBy, int ranks, String free, String capacities, String hosts) {
        TestProgram program = new TestProgram(OptionalInt.of(ranks), numbers(free), numbers(capacities));
        open(new Policy(List.of(mapBy))).map(program);
        assertThat(program.hostOfRank().stream().mapToInt(host -> host).toArray())
                .isEqualTo(numbers(hosts));
    }

    private static int[] numbers(String text) {
        return Arrays.stream(text.split(" ")).mapToInt(Integer::parseInt).toArray();
    }
}
