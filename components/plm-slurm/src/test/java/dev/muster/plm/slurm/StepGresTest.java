package dev.muster.plm.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StepGresTest {
    private static StepGres gres(String onlyNode, String... options) {
        return new StepGres(List.of(options), onlyNode);
    }

    @Test
    void nodesThatHaveAsManyShareAStep() {
        String printed = """
                JobId=7 JobName=train
                   JOB_GRES=gpu:4
                     Nodes=n1 CPU_IDs=0-3 Mem=1 GRES=gpu:2(IDX:0,2),nic:1(IDX:0)
                     Nodes=n2 CPU_IDs=0,2 Mem=1 GRES=gpu:big:1(IDX:0),gpu:1g.5gb:1(IDX:4),nic:1(IDX:1)
                """;
        StepGres both = gres("", "--gres=gpu:2,nic:1");
        assertThat(StepGres.parse(printed, "7")).isEqualTo(Map.of("n1", both, "n2", both));
    }

    @Test
    void whereNodesDifferEachHasAStepOfItsOwn() {
        String printed = """
                JobId=7 JobName=train
                     Nodes=n[1-2] CPU_IDs=0-3 Mem=1 GRES=gpu:2(IDX:0-1)
                     Nodes=n3 CPU_IDs=0 Mem=1 GRES=gpu:1(IDX:0)
                """;
        assertThat(StepGres.parse(printed, "7"))
                .isEqualTo(Map.of(
                        "n1", gres("n1", "--gpus=2"), "n2", gres("n2", "--gpus=2"), "n3", gres("n3", "--gpus=1")));
    }

    @Test
    void otherTasksOfAnArrayDoNotCountAndAllComponentsDo() {
        String printed = """
                JobId=70 ArrayJobId=7 ArrayTaskId=1 JobName=other
                     Nodes=n1 CPU_IDs=0 Mem=1 GRES=gpu:4(IDX:0-3)
                JobId=7 HetJobId=7 HetJobOffset=0 JobName=first
                     Nodes=n1 CPU_IDs=1 Mem=1 GRES=
                JobId=8 HetJobId=7 HetJobOffset=1 JobName=second
                     Nodes=n[1-2] CPU_IDs=2 Mem=1 GRES=gpu:2(IDX:5-6)
                """;
        assertThat(StepGres.parse(printed, "7")).isEqualTo(Map.of("n2", gres("", "--gres=gpu:2")));
    }
}
