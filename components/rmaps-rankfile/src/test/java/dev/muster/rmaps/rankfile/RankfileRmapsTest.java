package dev.muster.rmaps.rankfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Refusal;
import dev.muster.rmaps.Policy;
import dev.muster.rmaps.Rmaps;
import dev.muster.testkit.RmapsContract;
import dev.muster.testkit.TestProgram;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RankfileRmapsTest extends RmapsContract {
    @TempDir
    Path folder;

    @Override
    protected Rmaps component() {
        return new RankfileRmaps();
    }

    @Override
    protected List<Policy> policies() {
        return List.of(policy("rank 0=node1 slot=0/rank 1=+n0/rank 2=node1 slot=1:*"));
    }

    private Policy policy(String lines) {
        try {
            Path file = Files.writeString(folder.resolve("ranks"), lines.replace('/', '\n'));
            return new Policy(List.of("rankfile"), file.toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private TestProgram map(String lines, OptionalInt ranks) {
        TestProgram program = new TestProgram(ranks, new int[] {2, 2}, new int[] {2, 2});
        open(policy(lines)).map(program);
        return program;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "rank 0=node1 slot=1:0-2/rank 1=+n0/",
                "\uFEFF# mine\r//RANK\t1 = +N0 # unbound\r/  Rank 0=me@node1\tSlots = 1:0-2"
            })
    void readsAFileHoweverItWasTyped(String lines) {
        TestProgram program = map(lines, OptionalInt.empty());
        assertThat(program.hostOfRank()).containsExactly(1, 0);
        assertThat(program.pinned()).hasToString("{0=1:0-2}");
    }

    @Test
    void leavesLinesBeyondTheJobUnused() {
        assertThat(map("rank 0=node1/rank 1=elsewhere", OptionalInt.of(1)).hostOfRank())
                .containsExactly(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rank 0=node0/rank 0=node1           | line 2: rank 0 is on line 1 too
            rank 2=node0/rank 0=node1           | line 1: there is a rank 2 but no rank 1
            rank 0=node0/rank 1=node1           | line 2: rank 1 is the last, and the job needs 3
            rank -1=node0                       | line 1
            rank 99999999999=node0              | from 0 to 9999999
            node0 slots=2                       | line 1: 'node0 slots=2' is not a rank
            rank 0=-oProxyCommand=x             | line 1: '-oProxyCommand=x' is not a host name
            rank 0=node0 slot=2-1               | line 1: '2-1' is not a list of cores
            rank 0=+n2/rank 1=+n0/rank 2=+n0    | line 1: +n2 is not among the hosts that rank 0 may use, node[0-1]
            rank 0=+n0/rank 1=other/rank 2=+n0  | line 2: other is not among
            rank 0=+n0/rank 1=+n0/rank 2=+n0    | too few slots on node0
            ''                                  | names no rank
            """)
    void refuses(String lines, String reason) {
        assertThatThrownBy(() -> map(lines, OptionalInt.of(3)))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(reason);
    }
}
