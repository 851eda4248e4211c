package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Mpi;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.ProcFiles;
import dev.muster.itests.support.Run;
import dev.muster.itests.support.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** However a job ends, no process or file of it stays. */
class CleanupTest {
    /** Prints the ids of its daemon, itself, and children in its own and in other process groups. One ignores SIGTERM. */
    private static final String FAMILY = """
            sleep 600 & pids="$PPID $$ $!"
            timeout 600 sleep 600 & pids+=" $!"
            set -m
            (trap '' TERM; exec sleep 600) & pids+=" $!"
            set +m
            echo $pids
            until [ -e status ]; do sleep 0.1; done 2>/dev/null
            exit $(cat status)
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"LOCAL,0", "LOCAL,3", "REMOTE,0", "REMOTE,3"})
    void childrenGoWhenTheRanksExit(Site site, int status) throws IOException {
        try (Run run = startFamilies(site)) {
            List<String> pids = pids(run.awaitLines(2));
            Files.move(Files.writeString(folder.resolve("next"), status + "\n"), folder.resolve("status"));
            assertThat(run.finish().status()).isEqualTo(status);
            awaitNothingLeft(site, run, pids);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "LOCAL,INT INT,130",
        "LOCAL,TERM,143",
        "LOCAL,HUP,129",
        "LOCAL,KILL,137",
        "REMOTE,INT INT,130",
        "REMOTE,TERM,143",
        "REMOTE,HUP,129",
        "REMOTE,KILL,137"
    })
    void everythingGoesWhenTheHeadIsSignalled(Site site, String signals, int status) {
        try (Run run = startFamilies(site)) {
            List<String> pids = pids(run.awaitLines(2));
            Muster.local().shell("for s in " + signals + "; do kill -$s " + run.pid() + "; sleep 0.02; done");
            assertThat(run.finish().status()).isEqualTo(status);
            awaitNothingLeft(site, run, pids);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"node1", "node2"})
    void everythingGoesWhenADaemonIsKilled(String host) {
        try (Run run = startFamilies(Site.REMOTE)) {
            List<String> pids = pids(run.awaitLines(2));
            Run.signal("KILL", Cluster.daemon(host));
            Run.Result result = run.finish();
            assertThat(result.status()).isEqualTo(125);
            assertThat(result.err()).contains(host);
            awaitNothingLeft(Site.REMOTE, run, pids);
        }
    }

    /** As when scancel or a shutdown goes through a host's processes, and comes to the rank first. */
    @ParameterizedTest
    @CsvSource({"abort,KILL", "abort,TERM", "continue,KILL"})
    void aRankThatIsKilledJustBeforeItsDaemonDoesNotGiveTheStatus(String errmgr, String signal) throws IOException {
        String job = "exec muster run -H node1,node2 --mca errmgr_abort_delay_ms 600000 --mca errmgr " + errmgr
                + " sh -c 'echo $MUSTER_RANK $PPID $$; until [ -e go ]; do sleep 0.1; done'";
        try (Run run = Cluster.head().in(folder).startShell(job)) {
            String first = run.awaitLines(2).stream().sorted().toList().getFirst();
            Muster.local()
                    .env("SIGNAL", signal)
                    .shell(
                            "set " + first
                                    + "; kill -$SIGNAL $3; while [ -e /proc/$3 ]; do sleep 0.01; done; sleep 0.1; kill -KILL $2")
                    .success();
            Run.await(run::toString, () -> run.err().contains("node1: the daemon was lost"));
            Files.createFile(folder.resolve("go"));
            assertThat(run.finish().failure(125)).contains("Check that the host is up");
        }
        Cluster.awaitNothingLeft("node1", "node2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"head", "node1"})
    void noRankSurvivesADaemonThatIsKilledWhileItStartsThem(String host) {
        Run.Result result = Cluster.head()
                .in(folder)
                .shell("exec muster run -H " + host + ":300"
                        + " sh -c '[ $MUSTER_RANK != 20 ] || kill -KILL $PPID; exec sleep 600'");
        assertThat(result.status()).isEqualTo(host.equals("head") ? 137 : 125);
        Cluster.awaitNothingLeft("head", "node1");
    }

    @Test
    void theNextRunRemovesTheFoldersOfAHeadThatDiedWithItsGuardian() {
        Muster muster = Cluster.head().in(folder).env("TMPDIR", folder);
        try (Run run = muster.startShell(
                "touch file; exec muster run -n 1 --preload-files file sh -c 'echo $$; exec sleep 600'")) {
            run.awaitLines(1);
            run.signal("STOP");
            ProcessHandle.of(run.pid()).orElseThrow().children().forEach(ProcessHandle::destroyForcibly);
            run.signal("KILL");
            run.finish();
            assertThat(folders(muster, run)).isNotEmpty();
            muster.run("run", "-n", "1", "true").success();
            assertThat(folders(muster, run)).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"LOCAL,OMPI4", "LOCAL,OMPI5", "REMOTE,OMPI5", "LOCAL,MPICH4"})
    void anMpiJobsSharedMemoryGoesAfterSigkill(Site site, Mpi library) {
        String compiler = switch (library) {
            case OMPI4 -> Needs.file("/usr/bin/mpicc.openmpi");
            case OMPI5 -> "OMPI_CC=gcc " + Needs.peer("ompi5/bin/mpicc") + " -Wl,-rpath," + Needs.peer("ompi5/lib");
            default -> Needs.file("/usr/bin/mpicc.mpich");
        };
        Muster.local()
                .in(folder)
                .shell("mkdir tmp; " + compiler + " -o hang " + Muster.ROOT + "/itests/programs/mpi_hang.c")
                .success();
        Muster muster = Cluster.head().in(folder).env("TMPDIR", folder.resolve("tmp"));
        String hosts = site == Site.LOCAL ? "head:2" : "node1:2";
        try (Run run = muster.startShell("exec muster run -H " + hosts + " " + Mpi.QUICK + " ./hang")) {
            run.awaitLines(1);
            run.signal("KILL");
            run.finish();
            Cluster.awaitNothingLeft("head", "node1");
            assertThat(folder.resolve("tmp")).isEmptyDirectory();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aDetachedChildIsSparedAndNotWaitedFor(Site site) {
        long child = Long.parseLong(site.muster(folder)
                .shell(
                        "$RUN -n 1 sh -c 'setsid sh -c \"echo \\$\\$; touch up; exec sleep 600\" & until [ -e up ]; do sleep 0.05; done'")
                .success()
                .strip());
        assertThat(ProcFiles.isAlive(child)).isTrue();
        Run.signal("KILL", child);
    }

    @ParameterizedTest
    @CsvSource({"LOCAL,TERM", "REMOTE,TERM", "LOCAL,KILL"})
    void graceLetsARankFinishSaving(Site site, String signal) {
        try (Run run = site.muster(folder).startShell("""
                exec $RUN -n 1 --grace 30 bash -c 'trap "sleep 2.5; touch saved; exit" TERM; echo $$; sleep 600 & wait'""")) {
            List<String> rank = run.awaitLines(1);
            run.signal(signal);
            run.finish();
            ProcFiles.awaitEnd(rank);
            assertThat(folder.resolve("saved")).exists();
        }
    }

    @ParameterizedTest
    @CsvSource({"LOCAL,20", "REMOTE,5"})
    void launchesSideBySideAllSucceed(Site site, int count) {
        assertThat(site.muster(folder)
                        .shell("seq " + count + " | xargs -P 10 -n 1 $RUN -n 2 echo")
                        .successLines())
                .hasSize(2 * count);
    }

    @ParameterizedTest
    @ValueSource(strings = {"head:2", "node1,node2"})
    void aLongTemporaryFolderWorksAndIsLeftEmpty(String hosts) throws IOException {
        Path temporary = Files.createDirectory(folder.resolve("t".repeat(150)));
        assertThat(Cluster.head()
                        .env("TMPDIR", temporary)
                        .shell("muster run -H " + hosts + " " + Mpi.QUICK + " " + Mpi.OMPI5.check())
                        .success())
                .startsWith("ok size=2");
        Cluster.awaitNothingLeft("head", "node1", "node2");
        assertThat(temporary).isEmptyDirectory();
    }

    private Run startFamilies(Site site) {
        return site.muster(folder)
                .env("FAMILY", FAMILY)
                .env("TMPDIR", folder)
                .startShell("exec $RUN -n 2 --grace 0.3 bash -c \"$FAMILY\"");
    }

    private static List<String> pids(List<String> lines) {
        return List.of(String.join(" ", lines).split(" ", -1));
    }

    private void awaitNothingLeft(Site site, Run run, List<String> pids) {
        ProcFiles.awaitEnd(pids);
        if (site == Site.REMOTE) {
            Cluster.awaitNothingLeft("head", "node1", "node2");
        }
        Run.await(
                () -> "the job's folders to go",
                () -> folders(site.muster(folder), run).isEmpty());
    }

    private List<String> folders(Muster muster, Run run) {
        return muster.shell("shopt -s nullglob; echo /dev/shm/muster-*-" + run.pid() + "-* muster-* | xargs -rn 1")
                .successLines();
    }
}
