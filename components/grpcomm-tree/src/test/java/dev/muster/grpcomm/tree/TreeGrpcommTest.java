package dev.muster.grpcomm.tree;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.grpcomm.Group;
import dev.muster.grpcomm.Grpcomm;
import dev.muster.testkit.GrpcommContract;
import dev.muster.testkit.GrpcommDaemons;
import dev.muster.testkit.TestNetwork;
import dev.muster.testkit.TestNetwork.Hop;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TreeGrpcommTest extends GrpcommContract {
    private static final String TAG = "grpcomm.tree.step";

    @Override
    protected Grpcomm component() {
        return new TreeGrpcomm();
    }

    private List<Hop> hopsOfABarrierInABinaryTree(Ranges members) {
        GrpcommDaemons daemons = daemons(TestNetwork.tree(15, member -> (member - 1) / 2), 1);
        Group group = new Group("barrier", members);
        for (int member : members.toArray()) {
            daemons.start(member, group, Bytes.EMPTY);
        }
        daemons.runUntilQuiet();
        for (int member : members.toArray()) {
            assertThat(daemons.results(member, group)).hasSize(1);
        }
        return daemons.network().hops();
    }

    @Test
    void eachLinkCarriesOneMessageEachWay() {
        assertThat(hopsOfABarrierInABinaryTree(Ranges.below(15)))
                .hasSize(2 * 14)
                .doesNotHaveDuplicates();
    }

    @Test
    void usesOnlyTheLinksBetweenMembers() {
        assertThat(hopsOfABarrierInABinaryTree(Ranges.of(4, 7)))
                .containsExactlyInAnyOrder(
                        new Hop(7, 3, TAG),
                        new Hop(3, 1, TAG),
                        new Hop(4, 1, TAG),
                        new Hop(1, 3, TAG),
                        new Hop(3, 7, TAG),
                        new Hop(1, 4, TAG));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3, 14})
    void aGroupOfOneSendsNothing(int member) {
        assertThat(hopsOfABarrierInABinaryTree(Ranges.of(member))).isEmpty();
    }

    @Test
    void takesOneStepUpAndOneDownForEachLevel() {
        for (int size = 1; size <= 33; size++) {
            GrpcommDaemons daemons = daemons(TestNetwork.tree(size, member -> (member - 1) / 2), 1);
            daemons.allgatherInLockstep();
            assertThat(daemons.network().hops()).hasSize(2 * (size - 1));
            assertThat(daemons.steps()).isEqualTo(2 * (31 - Integer.numberOfLeadingZeros(size)));
        }
    }
}
