package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.ProcFiles;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code --stall-timeout} with real ranks. {@code StallSimulationTest} has the errmgrs, spawns and other faults. */
class StallTest {
    @TempDir
    Path folder;

    @Test
    void aStalledJobComesBackAndFinishesAndItsSnapshotsKeepTheOption() throws IOException {
        Files.writeString(folder.resolve("work"), """
                trap 'exit 0' TERM
                if [ -z "$MUSTER_SNAPSHOT" ]; then (cd "$MUSTER_SAVE_DIR"; mkdir 7.tmp; mv 7.tmp 7); fi
                if [ -z "$MUSTER_SNAPSHOT" ] || [ "$HANG" ]; then sleep 600 & wait; fi
                echo done $MUSTER_RANK ${MUSTER_PROGRESS_FILE:+watched}
                """);
        Muster muster = Cluster.head().in(folder);
        Run.Result result = muster.shell(
                "muster run -H node1,node2 --stall-timeout 2 --stall-file log --max-restarts 1 --snapshot-dir snaps sh work");
        assertThat(result.status()).as(result.toString()).isZero();
        assertThat(result.lines()).containsExactlyInAnyOrder("done 0 watched", "done 1 watched");
        assertThat(result.err())
                .containsSubsequence(
                        "the job has shown no sign of life for 2 s (--stall-timeout)\n",
                        "the stacks of 2 ranks in 1 group",
                        "ranks 0-1 on node[1-2] [stuck]",
                        "nanosleep",
                        "ranks 0-1 stalled: no output, save or touched file for 2 s",
                        "; restarting the job from snapshot 7");

        assertThat(muster.shell("HANG=1 muster restart -H head:2 --max-restarts 0 snaps")
                        .failure(124))
                .endsWith("ranks 0-1 stalled: no output, save or touched file for 2 s (--stall-timeout)\n");
        assertThat(muster.shell("muster restart -H head:2 --stall-timeout 0 snaps")
                        .lines())
                .containsExactlyInAnyOrder("done 0", "done 1");
        Cluster.awaitNothingLeft("head", "node1", "node2");
    }

    /** Each job lasts longer than the timeout. The last two show that nothing but its sign keeps a job alive. */
    @Test
    void eachSignOfLifeKeepsAJobOfABatchAlive() throws IOException {
        Files.writeString(folder.resolve("work"), """
                for i in $(seq ${2:-24}); do
                    case $1 in
                        lines) echo $i >&2 ;;
                        dots) printf . ;;
                        touch) touch -c "$MUSTER_PROGRESS_FILE" ;;
                        log) echo $i >>own.log ;;
                        save) (cd "$MUSTER_SAVE_DIR"; mkdir $i.tmp; mv $i.tmp $i) ;;
                        files) echo $i >state.tmp; mv state.tmp restart.dat ;;
                    esac
                    sleep 0.2
                done
                """);
        Files.createDirectory(folder.resolve("sub"));
        Files.writeString(folder.resolve("jobs"), """
                --output-filename out sh work lines
                --mca iof_base_line_wait_ms 60000 sh work dots
                sh work touch
                --wdir sub --stall-file absent --stall-file own.log sh ../work log
                --snapshot-dir saves sh work save
                --snapshot-dir copies --snapshot-files restart.dat sh work files
                --stall-file work sh work log 1000
                sh work nothing 1000
                """);
        Run.Result result = Cluster.head().in(folder).shell("""
                muster run -H node1:8 -n 1 --stall-timeout 3 --results results --batch jobs >/dev/null
                sed -E 's/.*"line":([0-9]+).*"status":([0-9]+).*/\\1=\\2/' results
                """);
        assertThat(result.lines())
                .as(result.toString())
                .containsExactlyInAnyOrder("1=0", "2=0", "3=0", "4=0", "5=0", "6=0", "7=124", "8=124");
    }

    @Test
    void ctrlZAndAReaderThatTakesNothingDoNotCount() {
        Muster muster = Muster.local().in(folder).env("MUSTER_DVM_DIR", folder.resolve("dvms"));
        String job = "--stall-timeout 2 -n 1 sh -c 'echo up; until [ -e go ]; do echo >&2; sleep 0.1; done'";
        muster.run("dvm", "start", "-H", "localhost:2").success();
        try (Run plain = muster.startShell("exec muster run " + job);
                Run client = muster.startShell("exec muster run --dvm default " + job)) {
            for (Run run : new Run[] {plain, client}) {
                run.awaitLines(1);
                run.signal("TSTP");
                Run.await(
                        () -> "Muster to stop",
                        () -> ProcFiles.status(run.pid(), "State").equals("T"));
            }
            assertThat(muster.shell("""
                            set -o pipefail
                            muster run --dvm default --stall-timeout 2 -n 1 head -c 50000000 /dev/zero | { sleep 4; wc -c; }
                            touch go
                            """).success()).isEqualTo("50000000\n");
            for (Run run : new Run[] {plain, client}) {
                run.signal("CONT");
                assertThat(run.finish().status()).as(run.toString()).isZero();
            }
        } finally {
            muster.run("dvm", "stop").success();
        }
    }

    @Test
    void aFileWithoutATimeoutIsRefused() {
        assertThat(Muster.local().run("run", "--stall-file", "log", "true").failure(125))
                .contains("--stall-file has no effect without a --stall-timeout", "Add --stall-timeout SECONDS");
    }
}
