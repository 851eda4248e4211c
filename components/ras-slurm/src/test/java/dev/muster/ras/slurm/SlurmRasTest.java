package dev.muster.ras.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.ras.Host;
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

    private void addComponents() {
        job.withVariable("SLURM_HET_SIZE", "2")
                .withVariable("SLURM_JOB_ID", "7")
                .withVariable("SLURM_JOB_ID_HET_GROUP_0", "7")
                .withVariable("SLURM_JOB_ID_HET_GROUP_1", "8")
                .withVariable("SLURM_JOB_NODELIST_HET_GROUP_0", "n[08-10]")
                .withVariable("SLURM_JOB_NODELIST_HET_GROUP_1", "gpu1")
                .withVariable(TASKS + "_HET_GROUP_0", "1(x3)")
                .withVariable(TASKS + "_HET_GROUP_1", "2")
                .withVariable("SLURM_CPUS_PER_TASK_HET_GROUP_1", "4");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "n[08-10]"})
    void eachComponentHasItsOwnTasksAndCpus(String plainList) {
        addComponents();
        job.withVariable(SlurmRas.NODES, plainList);
        assertThat(slots()).isEqualTo("n08:1 n09:1 n10:1 gpu1:2");
        assertThat(component().allocate(job, List.of()))
                .extracting(Host::cpusPerRank)
                .containsExactly(0, 0, 0, 4);
    }

    @ParameterizedTest
    @CsvSource({"SLURM_JOB_ID,9", "SLURM_JOB_ID_HET_GROUP_1,7"})
    void theComponentsOfASubmittingJobOrOfAStepDoNotCount(String variable, String value) {
        addComponents();
        job.withVariable(variable, value);
        assertThat(slots()).isEqualTo("n08:8 n09:8 n10:8");
    }

    @ParameterizedTest
    @CsvSource({
        "SLURM_JOB_NODELIST_HET_GROUP_1,''",
        "SLURM_HET_SIZE,x",
        "SLURM_TASKS_PER_NODE_HET_GROUP_1,2(x2)",
        "SLURM_CPUS_PER_TASK_HET_GROUP_0,0"
    })
    void refusesADamagedComponentByName(String variable, String value) {
        addComponents();
        job.withVariable(variable, value);
        assertThatThrownBy(this::slots).hasMessageStartingWith(variable + " is damaged");
    }

    @Test
    void withNoCountOfTasksEachSlotTakesTheCpusOfOne() {
        job.withVariable("SLURM_CPUS_PER_TASK", "3");
        assertThat(slots()).isEqualTo("n08:2 n09:2 n10:2");
        assertThat(component().allocate(job, List.of())).allMatch(host -> host.cpus() == 8);
        job.withVariable("SLURM_THREADS_PER_CORE", "1");
        assertThat(component().allocate(job, List.of())).allMatch(host -> host.cpus() == 6);
    }

    @Test
    void refusesADamagedListByName() {
        job.withVariable(SlurmRas.NODES, "n[1-");
        assertThatThrownBy(this::slots).hasMessageStartingWith(SlurmRas.NODES + " is damaged");
    }
}
