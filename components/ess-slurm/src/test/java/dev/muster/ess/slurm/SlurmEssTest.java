package dev.muster.ess.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.ess.Ess;
import dev.muster.testkit.EssContract;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SlurmEssTest extends EssContract {
    private static final String STEP =
            "SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=7 SLURM_STEP_NODELIST=n[1-3]"
                    + " SLURM_STEP_TASKS_PER_NODE=3,2(x2) SLURM_PROCID=0 SLURM_STEP_RESV_PORTS=12000-12003 MUSTER_ESS_SECRET=0123456789abcdef ";

    @Override
    protected Ess component() {
        return new SlurmEss();
    }

    @Override
    protected List<Node> ranks() {
        return IntStream.range(0, 7)
                .<Node>mapToObj(rank -> nodeWith(STEP + "SLURM_PROCID=" + rank))
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SLURM_GTIDS=0,1,2                               | n1 n1 n1 n2 n2 n3 n3
            SLURM_DISTRIBUTION=block:cyclic                 | n1 n1 n1 n2 n2 n3 n3
            SLURM_DISTRIBUTION=cyclic SLURM_GTIDS=0,3,6     | n1 n2 n3 n1 n2 n3 n1
            SLURM_DISTRIBUTION=plane SLURM_DIST_PLANESIZE=2 | n1 n1 n2 n2 n3 n3 n1
            """)
    void followsTheDistribution(String changes, String hosts) {
        assertThat(hostsOf(component().open(nodeWith(STEP + changes)))).isEqualTo(hosts);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SLURM_DISTRIBUTION=arbitrary",
                "SLURM_GTIDS=0,3,6",
                "SLURM_NODEID=1",
                "SLURM_LOCALID=1",
                "SLURM_STEP_NUM_TASKS=8",
                "SLURM_STEP_NODELIST=",
                "SLURM_STEP_RESV_PORTS=12000-12001"
            })
    void refusesByName(String change) {
        assertThatThrownBy(() -> component().open(nodeWith(STEP + change)))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(change.substring(0, change.indexOf('=')));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "4294967290", "-6"})
    void aBatchScriptOrAnInteractiveShellIsNoStep(String step) {
        assertThat(component().declines(nodeWith(STEP + "SLURM_STEP_ID=" + step)))
                .isPresent();
    }
}
