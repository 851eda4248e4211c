package dev.muster.grpcomm.ring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.grpcomm.Grpcomm;
import dev.muster.testkit.GrpcommContract;
import dev.muster.testkit.GrpcommDaemons;
import java.util.Collections;
import org.junit.jupiter.api.Test;

class RingGrpcommTest extends GrpcommContract {
    @Override
    protected Grpcomm component() {
        return new RingGrpcomm();
    }

    @Test
    void eachBlockCrossesEachLinkOnceUntilAllHaveIt() {
        for (int size = 1; size <= 33; size++) {
            GrpcommDaemons daemons = afterOneAllgather(size);
            assertThat(daemons.steps()).isEqualTo(size - 1);
            assertThat(daemons.network().hops()).hasSize(size * (size - 1));
            for (int member = 0; member < size; member++) {
                assertThat(daemons.receiversOf(member)).isEqualTo(Collections.nCopies(size - 1, (member + 1) % size));
                assertThat(daemons.marksReceivedBy(member))
                        .hasSize(size - 1)
                        .doesNotHaveDuplicates()
                        .doesNotContain(member);
            }
        }
    }
}
