package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Mpi;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The life cycle of hooks, through {@code hook script}. */
class HookTest {
    private static final String LOG = "echo $(hostname) $MUSTER_HOOK $MUSTER_JOB_OUTCOME $MUSTER_JOB_STATUS >>log\n";

    @TempDir
    Path folder;

    private Muster head;

    /** Each script logs its run, and then does what the variable of its name says. */
    @BeforeEach
    void setScripts() throws IOException {
        script("step", LOG + "eval \"eval \\\"\\$$MUSTER_HOOK\\\"\"");
        script("wrap", "WRAPPED=yes exec \"$@\"");
        head = Cluster.head()
                .in(folder)
                .env("MUSTER_DVM_DIR", folder.resolve("dvms"))
                .env("MUSTER_MCA_hook_script_prolog", folder.resolve("step"))
                .env("MUSTER_MCA_hook_script_epilog", folder.resolve("step"));
    }

    private void script(String name, String text) throws IOException {
        Path file = Files.writeString(folder.resolve(name), "#!/bin/sh\n" + text + "\n");
        assertThat(file.toFile().setExecutable(true)).isTrue();
    }

    private List<String> log() {
        return Files.exists(folder.resolve("log"))
                ? Run.read(folder.resolve("log")).lines().toList()
                : List.of();
    }

    private void assertRanOnce(String outcome, String... hosts) {
        assertThat(log())
                .containsExactlyInAnyOrderElementsOf(List.of(hosts).stream()
                        .flatMap(host -> List.of(host + " prolog", host + " epilog " + outcome).stream())
                        .toList());
    }

    @Test
    void theHeadsPairSurroundsTheNodesAndASlowPrologLosesNoDaemon() throws IOException {
        script("app", "echo $WRAPPED \"$1\"; echo rank >>log");
        assertThat(head.env("prolog", "sleep 5")
                        .shell(
                                "muster run -H head:1,node1:2 --mca sensor_heartbeat_timeout 4 --mca hook_script_wrapper"
                                        + " wrap --mca hook_script_head_prolog step --mca hook_script_head_epilog ./step app 'a  b'")
                        .successLines())
                .containsExactly("yes a  b", "yes a  b", "yes a  b");
        assertThat(log().stream().map(line -> line.replaceFirst("^(head|node1) ", "")))
                .containsExactly(
                        "head_prolog",
                        "prolog",
                        "prolog",
                        "rank",
                        "rank",
                        "rank",
                        "epilog succeeded 0",
                        "epilog succeeded 0",
                        "head_epilog succeeded 0");
    }

    @Test
    void aFailingPrologNamesItsNodesStartsNoRankAndIsNotRetried() {
        Run.Result result = head.env("prolog", "case $(hostname) in node3) sleep 600;; *) echo no disk; exit 3; esac")
                .shell("muster run -H node[1-3]:1 --max-restarts 9 echo ran");
        assertThat(result.failure(125))
                .contains("node[1-2]: hook-script refused the job", "ended with status 3")
                .containsOnlyOnce("no disk");
        assertThat(result.out()).isEmpty();
        assertRanOnce("refused 125", "node1", "node2", "node3");
    }

    @Test
    void anEpilogThatFailsOrHangsFailsTheJob() {
        assertThat(head.env("epilog", "echo stuck; case $(hostname) in node1) sleep 600;; *) exit 1; esac")
                        .shell("muster run -H node[1-2]:1 --mca hook_base_epilog_timeout 2 true")
                        .failure(125))
                .contains(
                        "node1: the epilog of hook-script ran out of time",
                        "node2: the epilog of hook-script failed",
                        "stuck");
        assertRanOnce("succeeded 0", "node1", "node2");
    }

    @Test
    void missingProgramsAreNamed() {
        assertThat(head.shell("muster run -n 1 --mca hook_script_wrapper nowhere true")
                        .failure(125))
                .contains("hook_script_wrapper names 'nowhere'");
        Run.Result result = head.shell("muster run -n 1 --mca hook_script_wrapper wrap nosuch");
        assertThat(result.status()).isEqualTo(127);
        assertThat(result.err()).contains("was to run 'nosuch', which was not found");
    }

    @Test
    void aRestartIsNoNewJobAndASpareGetsItsPrologWhenUsed() {
        Run.Result result =
                head.shell("muster run -H node[1-2]:1 -n 1 --mca errmgr restart --mca errmgr_restart_in_place 1"
                        + " sh -c 'test $(hostname) = node2'");
        assertThat(result.status()).as(result.toString()).isZero();
        assertRanOnce("succeeded 0", "node1", "node2");
    }

    /** Two spawns reach node1, which has a parent too, and node2, which has none. */
    @Test
    void spawnedJobsShareTheirParentsHooksAndMpiWorksBehindAWrapper() {
        assertThat(head.shell("muster run -H head:1,node1:2,node2:1 -n 2 --mca hook_script_wrapper wrap "
                                + SpawnTest.OPTIONS + Mpi.OMPI4.spawn() + " spawn 2")
                        .successLines())
                .containsExactly("spawned remote=2 hosts=3", "multiple remote=2 hosts=3");
        assertRanOnce("succeeded 0", "head", "node1", "node2");
    }

    @Test
    void ctrlCInAPrologWaitsForTheEpilog() {
        try (Run job = head.env("prolog", "sleep 600")
                .env("epilog", "sleep 2; touch done")
                .startShell("exec muster run -H node1:1 true")) {
            Run.await(job::toString, () -> log().size() == 1);
            job.signal("INT");
            assertThat(job.finish().failure(130)).contains("SIGINT");
        }
        assertThat(folder.resolve("done")).exists();
        assertRanOnce("cancelled 130", "node1");
    }

    @Test
    void theTimeoutEndsAPrologAndSparesTheEpilog() {
        assertThat(head.env("prolog", "sleep 600")
                        .env("epilog", "sleep 2.5")
                        .shell("muster run -n 1 --timeout 2 true")
                        .failure(124))
                .contains("waiting for the prologs on");
        assertRanOnce("timed_out 124", "head");
    }

    @Test
    void epilogsRunWhenTheHeadIsKilled() {
        try (Run job = head.env("ODD", "it's\ntwo lines")
                .env("epilog", "printf %s \"$ODD\" >$(hostname).odd")
                .startShell("exec muster run -H head:1,node1:1 sh -c 'echo up; exec sleep 600'")) {
            job.awaitLines(2);
            job.signal("KILL");
            Cluster.awaitNothingLeft("head", "node1");
        }
        assertRanOnce("lost 125", "head", "node1");
        assertThat(folder.resolve("head.odd")).hasContent("it's\ntwo lines");
    }

    @Test
    void aDvmHoldsAJobsSlotsUntilItsEpilogsAreDone() {
        head.shell("muster dvm start -H node1:1").success();
        try {
            head.env("epilog", "sleep 1; echo over >>log")
                    .shell("muster run --dvm default true & muster run --dvm default true; wait");
        } finally {
            head.run("dvm", "stop").success();
        }
        assertThat(String.join(";", log()) + ";").isEqualTo("node1 prolog;node1 epilog succeeded 0;over;".repeat(2));
    }

    @Test
    void theSimulatorRunsNoScriptAndOpenMpisHooksStayItsOwn() {
        assertThat(head.shell("muster sim --seeds 5").status()).isZero();
        assertThat(log()).isEmpty();
        assertThat(head.shell("muster run -n 1 --mca hook comm_method --mca hook_comm_method_display 1"
                                + " sh -c 'echo $OMPI_MCA_hook $OMPI_MCA_hook_comm_method_display'")
                        .successLines())
                .containsExactly("comm_method 1");
    }
}
