package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Mpi;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.Run;
import dev.muster.itests.support.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A job that waits says for whom, and one that would wait for ever fails. */
class WaitingTest {
    @TempDir
    Path folder;

    /** "sh fence.sh" is a whole PMI-1 program with one fence. */
    @BeforeEach
    void writeProgram() throws IOException {
        Files.writeString(folder.resolve("fence.sh"), """
                ask() { echo "cmd=$1" >&3; read -r reply <&3; }
                ask 'init pmi_version=1 pmi_subversion=1'
                eval "${1-}"
                ask barrier_in
                ask finalize
                """);
    }

    @ParameterizedTest
    @EnumSource
    void aRankThatExitsWithoutJoiningFailsTheJobWhetherBeforeOrAfterTheOthersCome(Site site) {
        Muster muster = site.muster(folder);
        for (String job : List.of("-n 2 sh fence.sh : -n 1 sleep 0.5", "-n 2 sh fence.sh 'sleep 0.5' : -n 1 true")) {
            assertThat(muster.shell("$RUN " + job).failure(125))
                    .containsPattern("^muster: rank 2 on \\S+ exited without joining");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"OMPI4", "OMPI5", "MPICH4", "MPICH5"})
    void aRankThatNeverCallsMpiInitFailsAnMpiJob(Mpi mpi) {
        for (String hosts : List.of("", "-H node1:2,node2:1")) {
            Run.Result result = Cluster.head()
                    .shell("muster run " + Mpi.QUICK + " " + hosts + " -n 2 " + mpi.check() + " : -n 1 true");
            assertThat(result.status()).as(result.toString()).isEqualTo(125);
            assertThat(result.err()).containsPattern("muster: rank 2 on \\S+ exited without joining");
        }
    }

    @ParameterizedTest
    @EnumSource
    void independentRanksMayEndAtDifferentTimes(Site site) {
        assertThat(site.muster(folder)
                        .shell("$RUN --mca pmi_base_fence_warning 0.1 -n 3 sh -c 'sleep 0.$((3 * MUSTER_RANK))'")
                        .success())
                .isEmpty();
    }

    @Test
    void aLongFenceTellsArrivedFromLateFromUnreachable() throws IOException {
        String job = "exec muster run -H node1:2,node2:2,node3:1 --mca pmi_base_fence_warning 0.5"
                + " -n 2 sh fence.sh 'echo up; until [ -e cut ]; do sleep 0.05; done'"
                + " : -n 1 sh -c 'echo up; until [ -e go ]; do sleep 0.05; done; sh fence.sh'"
                + " : -n 2 sh fence.sh 'echo up; until [ -e go ]; do sleep 0.05; done'";
        try (Run run = Cluster.head().in(folder).startShell(job)) {
            run.awaitLines(5);
            Cluster.control("cut", "node3");
            try {
                Files.createFile(folder.resolve("cut"));
                Run.await(
                        run::toString,
                        () -> run.err().contains("late: rank 3") && run.err().contains("arrived: ranks 0-1"));
            } finally {
                Cluster.control("heal", "node3");
            }
            Files.createFile(folder.resolve("go"));
            Run.Result result = run.finish();
            assertThat(result.status()).isZero();
            assertThat(result.err())
                    .contains(
                            "arrived: ranks 0-1 on node1\n",
                            "late: rank 3 on node2\n",
                            "late, never connected: rank 2 on node2\n",
                            "unreachable: rank 4 on node3");
        }
    }

    @Test
    void withPmixItNamesTheRanksThatNeverConnected() {
        String job = "exec muster run " + Mpi.QUICK + " -H node1:2,node2:2 --mca pmi_base_fence_warning 1 -n 3 "
                + Mpi.OMPI4.check() + " : -n 1 sleep 600";
        try (Run run = Cluster.head().startShell(job)) {
            Run.await(run::toString, () -> run.err().contains("never connected: rank 3 on node2\n"));
            assertThat(run.err()).contains("arrived: ranks 0-2 on node[1-2]");
            run.signal("TERM");
            assertThat(run.finish().status()).isEqualTo(143);
        }
    }

    @ParameterizedTest
    @EnumSource
    void timeoutSaysWhatTheJobWasDoing(Site site) {
        Muster muster = site.muster(folder);
        // The limit runs from the start, so a machine that is slow to launch needs a longer one.
        String waiting = "";
        for (int seconds = 2; !waiting.contains("arrived: ranks 0-1") && seconds < 40; seconds *= 2) {
            waiting = muster.shell("$RUN --timeout " + seconds + " -n 2 sh fence.sh : -n 1 sleep 600")
                    .failure(124);
        }
        assertThat(waiting)
                .contains("ran out of time (--timeout) in a fence", "arrived: ranks 0-1", "never connected: rank 2");
    }

    @ParameterizedTest
    @EnumSource
    void theSameFailureOfManyRanksIsSaidOnce(Site site) {
        String said = site.muster(folder)
                .shell("$RUN --mca errmgr_abort_delay_ms 60000 -n 6 sh -c 'exit 3'")
                .failure(3);
        assertThat(said)
                .hasLineCount(1)
                .containsPattern("ranks 0-5 on \\S+ exited with status 3 \\(rank \\d: pid \\d+");
    }

    @ParameterizedTest
    @EnumSource
    void aFailedRankIsReportedWithItsPeakMemory(Site site) {
        String python = Needs.file("/usr/bin/python3");
        String said = site.muster(folder)
                .shell("$RUN -n 1 " + python + " -c 'import os; b = b\"x\" * (300 << 20); os.abort()'")
                .failure(134);
        assertThat(said)
                .containsPattern("rank 0 on \\S+ was killed by SIGABRT \\(pid \\d+, peak memory 3[01]\\d MB\\)");
    }

    @Test
    void aRankThatTheKernelKillsForMemoryIsSaidToBeOutOfIt() throws IOException {
        Needs.root();
        boolean unified = !Files.isDirectory(Path.of("/sys/fs/cgroup/memory"));
        Path group = Path.of(
                unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory",
                "itest-" + ProcessHandle.current().pid());
        String limit = unified ? "memory.max" : "memory.limit_in_bytes";
        try {
            // Not a need that an installer could meet: containers often have no cgroups of their own to give.
            assumeTrue(group.toFile().mkdir() && Files.exists(group.resolve(limit)), "needs a memory cgroup");
            Files.writeString(group.resolve(limit), "300M");
            String said = Muster.local()
                    .shell("echo $$ >" + group + "/cgroup.procs; exec muster run -n 1 tail /dev/zero")
                    .failure(137);
            assertThat(said).contains("was killed by SIGKILL: out of memory");
        } finally {
            Run.await(() -> "the removal of " + group, () -> group.toFile().delete() || !Files.exists(group));
        }
    }

    @Test
    void aSlowLaunchShowsProgressOnATerminalAndErasesIt() throws IOException {
        Files.writeString(folder.resolve("agent"), "until [ -e go ]; do sleep 0.05; done; exec sh -c \"$2\"");
        String job = "muster run --mca plm_ssh_agent 'sh agent' --mca oob_tcp_if_include lo -H 'slow[1-2]' true";
        try (Run run = Muster.local()
                .in(folder)
                .env("JOB", job)
                .startShell(Needs.file("/usr/bin/script") + " -qec \"$JOB\" /dev/null")) {
            Run.await(run::toString, () -> run.out().contains("muster: daemons up: 0 of 2; waiting for slow[1-2]"));
            Files.createFile(folder.resolve("go"));
            assertThat(run.finish().success()).endsWith("\r\033[K").doesNotContain("\n");
        }
    }

    @Test
    void aTimeoutAfterTheRanksHaveExitedPrintsNoEmptyLine() {
        String errors = Muster.local()
                .shell("muster run -n 1 --timeout 1 --mca odls_base_linger 600 sh -c 'sleep 600 &'")
                .failure(124);
        assertThat(errors).contains("ran out of time").doesNotContain("muster: \n");
    }
}
