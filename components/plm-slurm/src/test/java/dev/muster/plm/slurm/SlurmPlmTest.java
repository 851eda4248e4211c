package dev.muster.plm.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.plm.Plm;
import dev.muster.plm.Target;
import dev.muster.testkit.PlmContract;
import dev.muster.testkit.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A script stands in for srun: it runs the tasks here, in reverse order. SlurmTest uses the real one. */
class SlurmPlmTest extends PlmContract {
    private static final String SRUN = """
            #!/bin/bash
            cd "${0%/*}"
            while [[ $1 == --* ]]; do [[ $1 == --nodelist=* ]] && nodes=${1#*=}; shift; done
            label=0
            for name in $(tr , '\\n' <<<"$nodes" | tac); do
              mkfifo "input$label"
              SLURMD_NODENAME=$name "$@" <"input$label" 2> >(sed -u "s/^/$label: /" >&2) &
              tasks+=($!)
              label=$((label + 1))
            done
            trap 'kill -KILL 0' TERM
            tee input* <&0 >/dev/null &
            wait "${tasks[@]}"
            """;

    private final TestNode head = machine().node();

    @BeforeEach
    void installSrun() throws IOException {
        assertThat(Files.writeString(file("srun"), SRUN).toFile().setExecutable(true))
                .isTrue();
        head.withVariable("PATH", folder + ":/usr/bin:/bin").withVariable("SLURM_JOB_ID", "7");
    }

    @Override
    protected Target target(int index) {
        return new Target(index, "n" + index + "-ib", null);
    }

    @Override
    protected Plm component() {
        return new SlurmPlm();
    }

    @Test
    void eachNodeRunsItsOwnIndexWithoutTheJobsTaskOptions() throws IOException {
        head.withVariable("SRUN_CPUS_PER_TASK", "2").withVariable("SLURM_EXACT", "1");
        start(2, "echo $SLURMD_NODENAME $SLURM_JOB_ID $SRUN_CPUS_PER_TASK $SLURM_EXACT >seen$1; cat");
        assertThat(awaitFile("seen1")).isEqualTo("n1-ib 7\n");
        assertThat(awaitFile("seen2")).isEqualTo("n2-ib 7\n");
    }

    @Test
    void whenSrunFailsEveryDaemonHasItsWords() throws IOException {
        Files.writeString(file("srun"), "echo 'srun: error: no step' >&2; exit 1");
        start(2, "");
        runUntil(() -> endings.size() == 2);
        assertThat(endings.values()).containsOnly("srun ended with status 1\n  srun: error: no step");
    }

    @Test
    void aCancellationThatOneNodeReportsHoldsForAll() throws IOException {
        Files.writeString(
                file("srun"),
                "echo '0: slurmstepd: error: *** STEP 7.0 ON n1 CANCELLED AT 12:00 DUE TO TIME LIMIT ***' >&2; exit 1");
        start(2, "");
        runUntil(() -> endings.size() == 2);
        assertThat(endings.values()).containsOnly("Slurm cancelled the job step due to time limit");
    }

    @Test
    void theHeadsNodeGetsADaemonOnlyInARealJobThatHasIt() {
        head.withVariable("SLURM_JOB_NODELIST", "n[1-2]");
        assertThat(component().startsDaemonBesideHead(head, "n1")).isFalse();
        head.withVariable("SLURM_CLUSTER_NAME", "c");
        assertThat(component().startsDaemonBesideHead(head, "n1")).isTrue();
        assertThat(component().startsDaemonBesideHead(head, "login")).isFalse();
        assertThat(component().startsDaemonBesideHead(head.withParameter("plm_slurm_own_node", "false"), "n1"))
                .isFalse();
    }

    @Test
    void aHeadInAStepOfOneNodeKeepsItsRanksThere() {
        head.withVariable("SLURM_JOB_NODELIST", "n[1-2]").withVariable("SLURM_CLUSTER_NAME", "c");
        head.withVariable("SLURM_STEP_NODELIST", "n1");
        assertThat(component().startsDaemonBesideHead(head.withVariable("SLURM_STEP_ID", "4294967290"), "n1"))
                .isTrue();
        assertThat(component().startsDaemonBesideHead(head.withVariable("SLURM_STEP_ID", "3"), "n1"))
                .isFalse();
    }

    @Test
    void oobStdioDoesNotOverrideAnExplicitWishForADaemon() {
        head.withVariable("SLURM_JOB_NODELIST", "n1").withVariable("SLURM_CLUSTER_NAME", "c");
        assertThat(component().startsDaemonBesideHead(head, "n1")).isTrue();
        assertThat(component().startsDaemonBesideHead(head.withParameter("oob", "stdio"), "n1"))
                .isFalse();
        assertThat(component().startsDaemonBesideHead(head.withParameter("plm_slurm_own_node", "true"), "n1"))
                .isTrue();
    }

    @Test
    void theHeadStartsItsOwnRanksWhenMusterIsToBePreloaded() {
        head.withVariable("SLURM_JOB_NODELIST", "n[1-2]").withVariable("SLURM_CLUSTER_NAME", "c");
        assertThat(component().startsDaemonBesideHead(head.withParameter("plm_base_preload", "true"), "n1"))
                .isFalse();
    }

    @Test
    void declinesWithoutSrun() {
        assertThat(component().declines(head)).isEmpty();
        assertThat(component().declines(head.withVariable("PATH", "/nowhere"))).contains("there is no program 'srun'");
    }
}
