package dev.muster.ess.alps;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.ess.Ess;
import dev.muster.testkit.EssContract;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AlpsEssTest extends EssContract {
    private static final String JOB = "MUSTER_ESS_JOB=j MUSTER_ESS_SIZE=4 MUSTER_ESS_NODES=nid[1-2] MUSTER_ESS_PPN=2"
            + " MUSTER_ESS_PORTS=20000 MUSTER_ESS_SECRET=0123456789abcdef ";

    @Override
    protected Ess component() {
        return new AlpsEss();
    }

    @Override
    protected List<Node> ranks() {
        return Stream.of(
                        "ALPS_APP_PE=0",
                        "ALPS_APP_PE=1",
                        "ALPS_APP_PE=0 MUSTER_ESS_FIRST_RANK=2",
                        "ALPS_APP_PE=1 MUSTER_ESS_FIRST_RANK=2")
                .<Node>map(own -> nodeWith(JOB + own))
                .toList();
    }

    @Test
    void refusesARankPastTheEnd() {
        assertThatThrownBy(() -> component().open(nodeWith(JOB + "ALPS_APP_PE=2 MUSTER_ESS_FIRST_RANK=2")))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll("ALPS_APP_PE", "MUSTER_ESS_FIRST_RANK");
    }
}
