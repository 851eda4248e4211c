package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs that go on: with {@code --resume}, around a host that is down, and with fewer ranks. */
class ResumeTest {
    /** Saves one step, and fails with 9 unless that is the last. */
    private static final String STEP = """
            step=$((${MUSTER_SNAPSHOT:-0} + 1))
            echo "step $step"
            mkdir "$MUSTER_SAVE_DIR/new.tmp" && echo $step >"$MUSTER_SAVE_DIR/new.tmp/state"
            mv "$MUSTER_SAVE_DIR/new.tmp" "$MUSTER_SAVE_DIR/$step"
            [ $step = "$1" ] || exit 9
            """;

    /** Makes node1 a host that cannot be reached, once there is a file called down. */
    private static final String SSH = """
            #!/bin/sh
            case " $* " in *" node1 "*) [ -e "${0%/*}/down" ] && exit 255;; esac
            exec ssh "$@"
            """;

    @TempDir
    Path folder;

    @BeforeEach
    void writeScripts() throws IOException {
        Files.writeString(folder.resolve("step"), STEP);
        assertThat(Files.writeString(folder.resolve("flaky-ssh"), SSH).toFile().setExecutable(true))
                .isTrue();
    }

    @Test
    void oneCommandStartsTheJobGoesOnAndThenKnowsThatItHasFinished() throws IOException {
        Muster muster = Muster.local().in(folder);
        String run = "muster run --resume --snapshot-dir snaps -n 1 sh step ";
        assertThat(muster.shell(run + 2).status()).isEqualTo(9);

        Path state = Files.writeString(folder.resolve("snaps/snapshot-0-1/rank-0/state"), "7\n");
        assertThat(muster.shell(run + 2).failure(125)).contains("is damaged", "Nothing was changed");
        Files.writeString(state, "1\n");

        assertThat(muster.shell(run + 2).out()).isEqualTo("step 2\n");
        Run.Result again = muster.shell(run + 2);
        assertThat(again.status()).isZero();
        assertThat(again.out()).isEmpty();
        assertThat(again.err()).contains("is not run again");
        assertThat(muster.shell(run + 3).failure(125)).contains("was: sh step 2", "now: sh step 3");
    }

    @Test
    void ranksThatAnswerASignalByExitingHaveNotFinished() {
        Run.Result result = Muster.local().in(folder).shell("""
                muster run --resume --snapshot-dir snaps -n 1 sh -c 'trap "exit 0" USR1; kill -USR1 $PPID; while :; do sleep 0.05; done'
                """);
        assertThat(result.status()).isZero();
        assertThat(result.err()).contains("does not count as finished");
        assertThat(folder.resolve("snaps/muster.finished")).doesNotExist();
    }

    @Test
    void aProgramThatExitsOnARequestWithoutItsRestartFileHasNotFinished() {
        Run.Result result = Muster.local().in(folder).shell("""
                muster run --resume --snapshot-dir snaps --snapshot-files state --checkpoint-every 0.2 \\
                  --mca sstore_base_answer_timeout 1 -n 1 \\
                  sh -c 'trap "exit 0" USR1; while :; do sleep 0.05; done'
                """);
        assertThat(result.err()).contains("does not count as finished");
        assertThat(folder.resolve("snaps/muster.finished")).doesNotExist();
    }

    @Test
    void aSaveThatARankLeavesUnrenamedIsReported() {
        Run.Result result = Muster.local()
                .in(folder)
                .shell("muster run --snapshot-dir snaps -n 1 sh -c 'mkdir $MUSTER_SAVE_DIR/1.tmp'");
        assertThat(result.err()).contains("a save is dropped: rank 0 ended in the middle of it");
    }

    @Test
    void aRestartMapsAroundAStoredHostThatIsDown() {
        Run.Result result = Cluster.head().in(folder).shell("""
                muster run --mca plm_ssh_agent $PWD/flaky-ssh -H node1,head -n 1 --snapshot-dir snaps sh step 2 2>/dev/null
                touch down; muster restart snaps
                """);
        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.lines()).containsExactly("step 1", "step 2");
        assertThat(result.err()).contains("node1: ", "; restarting the job on head");
    }

    @Test
    void aJobWithNoSpareGoesOnSmaller() {
        Run.Result result = Cluster.head().in(folder).shell("""
                muster run --mca plm_ssh_agent $PWD/flaky-ssh -H head:2,node1:1 -n 3 --min-ranks 2 sh -c '
                  [ $MUSTER_EPOCH = 1 ] && exec echo $MUSTER_RANK of $MUSTER_SIZE
                  [ $MUSTER_RANK = 2 ] && touch down && kill -9 $PPID
                  sleep 60'
                """);
        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.lines()).containsExactlyInAnyOrder("0 of 2", "1 of 2");
        assertThat(result.err()).contains("restarting the job with 2 of its 3 ranks on head");
    }
}
