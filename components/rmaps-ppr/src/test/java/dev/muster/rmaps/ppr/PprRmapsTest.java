package dev.muster.rmaps.ppr;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.rmaps.Policy;
import dev.muster.rmaps.Rmaps;
import dev.muster.testkit.RmapsContract;
import dev.muster.testkit.TestProgram;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PprRmapsTest extends RmapsContract {
    @Override
    protected Rmaps component() {
        return new PprRmaps();
    }

    @Override
    protected List<Policy> policies() {
        return List.of(policy("ppr:2:node"), policy("ppr:1:socket"), policy("ppn:2:node"));
    }

    private static Policy policy(String mapBy) {
        return new Policy(List.of(mapBy.split(":", -1)));
    }

    @ParameterizedTest
    @CsvSource({
        "ppr:1:node,   2, '[0, 2]'",
        "ppr:2:socket, 5, '[0, 0, 0, 0, 2]'",
        "ppn:2:node,   9, '[0, 0, 2, 2, 0, 0, 2, 2, 2]'"
    })
    void passesOverFullHosts(String mapBy, int ranks, String hosts) {
        int[] room = {4, 0, 9};
        TestProgram program = new TestProgram(OptionalInt.of(ranks), room, room);
        open(policy(mapBy)).map(program);
        assertThat(program.hostOfRank()).hasToString(hosts);
    }
}
