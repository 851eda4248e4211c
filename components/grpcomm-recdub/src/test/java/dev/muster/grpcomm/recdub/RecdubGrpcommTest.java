package dev.muster.grpcomm.recdub;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.grpcomm.Grpcomm;
import dev.muster.testkit.GrpcommContract;
import dev.muster.testkit.GrpcommDaemons;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecdubGrpcommTest extends GrpcommContract {
    @Override
    protected Grpcomm component() {
        return new RecdubGrpcomm();
    }

    @Test
    void swapsAcrossOneBitAfterAnotherAndFoldsTheRestIn() {
        for (int size = 1; size <= 33; size++) {
            GrpcommDaemons daemons = afterOneAllgather(size);
            int core = Integer.highestOneBit(size);
            for (int member = 0; member < size; member++) {
                List<Integer> expected = new ArrayList<>();
                for (int bit = 1; bit < core && member < core; bit *= 2) {
                    expected.add(member ^ bit);
                }
                if ((member ^ core) < size) {
                    expected.add(member ^ core);
                }
                assertThat(daemons.receiversOf(member))
                        .as("%d of %d", member, size)
                        .isEqualTo(expected);
            }
            assertThat(daemons.network().hops())
                    .hasSize(core * Integer.numberOfTrailingZeros(core) + 2 * (size - core));
        }
    }

    /** Folding adds two steps, of which one is hidden where the first exchanges need not wait for it. */
    @ParameterizedTest
    @CsvSource({"1,0", "2,1", "3,2", "4,2", "7,4", "8,3", "15,5", "31,6", "32,5", "33,6"})
    void takesLogarithmicSteps(int size, int steps) {
        assertThat(afterOneAllgather(size).steps()).isEqualTo(steps);
    }
}
