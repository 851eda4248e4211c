package dev.muster.ras.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.ras.Ras;
import dev.muster.testkit.RasContract;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.VirtualLoop;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SlurmRasTest extends RasContract {
    private static final String TASKS = "SLURM_TASKS_PER_NODE";

    private final TestNode job = new TestNode(0, new VirtualLoop())
            .withVariable(SlurmRas.NODES, "n[08-10]")
            .withVariable("SLURM_JOB_CPUS_PER_NODE", "8(x3)");

    @Override
    protected Ras component() {
        return new SlurmRas();
    }

    @Override
    protected void grant(TestNode node, Map<String, Integer> slotsOfHost) {
        node.withVariable(SlurmRas.NODES, String.join(",", slotsOfHost.keySet()))
                .withVariable(
                        TASKS,
                        slotsOfHost.values().stream().map(String::valueOf).collect(Collectors.joining(",")));
    }

    private String slots() {
        return component().allocate(job, List.of()).stream()
                .map(host -> host.name() + ":" + host.slots())
                .collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"4(x2),1 | n08:4 n09:4 n10:1", "2,0,1 | n08:2 n10:1", "'' | n08:8 n09:8 n10:8"})
    void slotsAreTheTasksOrElseTheCpus(String tasks, String expected) {
        job.withVariable(TASKS, tasks);
        assertThat(slots()).isEqualTo(expected);
    }

    @Test
    void theTasksOfASmallerStepDoNotCount() {
        job.withVariable(TASKS, "1").withVariable("SLURM_STEP_NODELIST", "n08");
        assertThat(slots()).isEqualTo("n08:8 n09:8 n10:8");
    }

    @ParameterizedTest
    @ValueSource(strings = {"4(x2)", "4(x4)", "4(x2", "4(x0),1,1,1", "1,,1", "a,1,1", "1(x2000000000)", "-1(x3)"})
    void refusesDamagedCountsByName(String tasks) {
        job.withVariable(TASKS, tasks);
        assertThatThrownBy(this::slots).hasMessageStartingWith(TASKS + " is damaged: '" + tasks);
    }

    @Test
    void refusesADamagedListByName() {
        job.withVariable(SlurmRas.NODES, "n[1-");
        assertThatThrownBy(this::slots).hasMessageStartingWith(SlurmRas.NODES + " is damaged");
    }
}
