package dev.muster.grpcomm.bruck;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.grpcomm.Grpcomm;
import dev.muster.testkit.GrpcommContract;
import dev.muster.testkit.GrpcommDaemons;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BruckGrpcommTest extends GrpcommContract {
    @Override
    protected Grpcomm component() {
        return new BruckGrpcomm();
    }

    @Test
    void takesCeilLog2StepsAtDoublingDistancesAndBringsEachBlockOnce() {
        for (int size = 1; size <= 33; size++) {
            GrpcommDaemons daemons = afterOneAllgather(size);
            int steps = Integer.SIZE - Integer.numberOfLeadingZeros(size - 1);
            assertThat(daemons.steps()).isEqualTo(steps);
            assertThat(daemons.network().hops()).hasSize(size * steps);
            for (int member = 0; member < size; member++) {
                List<Integer> receivers = new ArrayList<>();
                for (int step = 0; step < steps; step++) {
                    receivers.add(Math.floorMod(member - (1 << step), size));
                }
                assertThat(daemons.receiversOf(member)).isEqualTo(receivers);
                assertThat(daemons.marksReceivedBy(member))
                        .hasSize(size - 1)
                        .doesNotHaveDuplicates()
                        .doesNotContain(member);
            }
        }
    }
}
