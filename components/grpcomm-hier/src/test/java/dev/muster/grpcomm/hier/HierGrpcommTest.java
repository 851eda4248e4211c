package dev.muster.grpcomm.hier;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.grpcomm.Grpcomm;
import dev.muster.testkit.GrpcommContract;
import dev.muster.testkit.GrpcommDaemons;
import dev.muster.testkit.TestNetwork;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HierGrpcommTest extends GrpcommContract {
    @Override
    protected Grpcomm component() {
        return new HierGrpcomm();
    }

    /** Each letter is a member's rack, and a dot is none. */
    private GrpcommDaemons afterOneAllgatherIn(String racks) {
        GrpcommDaemons daemons = daemons(TestNetwork.tree(racks.length(), member -> 0), 1);
        daemons.network().useRacks(member -> racks.substring(member, member + 1).replace(".", ""));
        daemons.allgatherInLockstep();
        return daemons;
    }

    @Test
    void withoutLabelsRunsOfTheSquareRootHaveOneLeaderEach() {
        for (int size = 1; size <= 33; size++) {
            GrpcommDaemons daemons = afterOneAllgather(size);
            int run = (int) Math.ceil(Math.sqrt(size));
            int leaders = Math.ceilDiv(size, run);
            int exchanges = Integer.SIZE - Integer.numberOfLeadingZeros(leaders - 1);
            assertThat(daemons.network().hops()).hasSize(2 * (size - leaders) + leaders * exchanges);
            for (int member = 0; member < size; member++) {
                if (member % run != 0) {
                    assertThat(daemons.receiversOf(member)).containsExactly(member / run * run);
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            aaaa       | 2 | [[1, 2, 3], [0], [0], [0]]
            abab       | 3 | [[1, 2], [0, 3], [0], [1]]
            aabbcc     | 4 | [[4, 2, 1], [0], [0, 4, 3], [2], [2, 0, 5], [4]]
            abcd       | 2 | [[1, 2], [0, 3], [3, 0], [2, 1]]
            abcdabcd   | 4 | [[1, 2, 4], [0, 3, 5], [3, 0, 6], [2, 1, 7], [0], [1], [2], [3]]
            a...a.     | 4 | [[3, 1, 4], [0, 3, 2], [1], [1, 0, 5], [0], [3]]
            """)
    void leadersOfRacksExchangeByTheirCount(String racks, int steps, String receiversByMember) {
        GrpcommDaemons daemons = afterOneAllgatherIn(racks);
        assertThat(IntStream.range(0, racks.length())
                        .mapToObj(daemons::receiversOf)
                        .toList())
                .hasToString(receiversByMember);
        assertThat(daemons.steps()).isEqualTo(steps);
    }
}
