package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Shell ranks save, are asked to, and come back. */
class SnapshotTest {
    private static final String FUNCTIONS = """
            save() {
              mkdir "$MUSTER_SAVE_DIR/$1.tmp"
              echo "$1 of $MUSTER_RANK" >"$MUSTER_SAVE_DIR/$1.tmp/state"
              mv "$MUSTER_SAVE_DIR/$1.tmp" "$MUSTER_SAVE_DIR/$1"
            }
            if [ "$MUSTER_SNAPSHOT" ]; then
              echo "$(cat "$MUSTER_RESTORE_DIR/state") $MUSTER_SNAPSHOT e$MUSTER_EPOCH $(eval echo "$SHOW")$(ls "$MUSTER_SAVE_DIR")"
              [ -z "$AGAIN" ] || save "$AGAIN"
              exit
            fi
            """;
    private static final String SAVES_WHEN_ASKED = """
            n=0
            trap 'save $((n += 1))' "$MUSTER_CHECKPOINT_SIGNAL"
            echo "$MUSTER_JOB"
            while [ "$n" != "$LAST" ]; do sleep 0.05; done
            """;

    @TempDir
    Path folder;

    private Muster withRank(Muster muster, String script) throws IOException {
        Files.writeString(folder.resolve("rank"), FUNCTIONS + script);
        return muster.in(folder);
    }

    private static List<String> restarted(Run.Result result, int number) {
        assertThat(result.status()).as(result.toString()).isZero();
        assertThat(result.err()).endsWith("muster: restarting from snapshot " + number + "\n");
        return result.lines();
    }

    @Test
    void aJobComesBackAsItWasTypedFromAnyFolder() throws IOException {
        Muster muster = withRank(Muster.local(), "save 1; save 2");
        muster.env("KEPT", "old")
                .shell("muster run --snapshot-dir snaps -x KEPT --mca btl self -n 1 sh rank : -n 2 sh rank")
                .success();
        assertThat(muster.run("run", "--snapshot-dir", "snaps", "true").failure(125))
                .contains("muster restart");

        Muster elsewhere = muster.env("KEPT", "new")
                .env("SHOW", "$MUSTER_APPNUM $KEPT $OMPI_MCA_btl")
                .in(Path.of("/"));
        assertThat(restarted(elsewhere.env("AGAIN", 1).run("restart", folder + "/snaps"), 2))
                .containsExactlyInAnyOrder(
                        "2 of 0 2 e1 0 old self", "2 of 1 2 e1 1 old self", "2 of 2 2 e1 1 old self");
        assertThat(restarted(elsewhere.run("restart", folder + "/snaps", "--mca", "btl", "tcp"), 1))
                .contains("1 of 0 1 e2 0 old tcp");
        assertThat(muster.run("restart", "snaps", "--seq", "9").failure(125)).contains("9");

        Files.writeString(folder.resolve("snaps/snapshot-1-1/rank-1/state"), "1 of 7\n");
        Run.Result passedOver = muster.run("restart", "snaps");
        assertThat(restarted(passedOver, 2)).contains("2 of 1 2 e2 ");
        assertThat(passedOver.err()).contains("snapshot 1", "state");
    }

    @ParameterizedTest
    @ValueSource(strings = {"central", "stage"})
    void aJobIsStoppedAndGoesOnOnOtherHosts(String sstore) throws IOException {
        Muster muster = withRank(Cluster.head(), SAVES_WHEN_ASKED);
        try (Run run = muster.startShell("muster run --snapshot-dir snaps -H node1:2,node2:1 --mca routed_tree_radix 1"
                + " --mca sstore_stage_local_dir /mnt --mca sstore " + sstore + " sh rank")) {
            String job = run.awaitLines(3).getFirst();
            assertThat(muster.run("checkpoint", job).success()).isEqualTo("1\n");
            Run.Result stop = muster.run("checkpoint", job, "--stop");
            assertThat(stop.out()).isEqualTo("2\n");
            assertThat(stop.err()).contains("muster restart " + folder + "/snaps");
            assertThat(run.finish().failure(143)).contains("snapshot 2");
        }
        assertThat(restarted(muster.env("SHOW", "$(hostname)").run("restart", "snaps", "-H", "node3:8"), 2))
                .containsExactlyInAnyOrder("2 of 0 2 e1 node3", "2 of 1 2 e1 node3", "2 of 2 2 e1 node3");
        assertThat(Cluster.on("node3").shell("find /mnt -name state").success()).isEmpty();
    }

    @Test
    void periodicRequestsWaitForTheHandlersAndReachARankBehindAWrapper() throws IOException {
        Muster muster = withRank(Muster.local(), "[ $MUSTER_RANK = 0 ] || sleep 0.5\n" + SAVES_WHEN_ASKED);
        muster.env("LAST", 3)
                .shell("muster run --snapshot-dir snaps --checkpoint-every 0.2 -n 2 sh -c 'sh rank; true'")
                .success();
        assertThat(folder.resolve("snaps/snapshot-0-3")).isDirectory();
    }

    @Test
    void mistakesAreNamedAndASaveJustBeforeAFailureCounts() throws IOException {
        Muster muster = withRank(Muster.local(), """
                if [ $MUSTER_RANK = 0 ]; then
                  save 2; save 1; save latest; save 3; touch saved; exec sleep 600
                fi
                until [ -e saved ]; do sleep 0.02; done
                save 3; exit 9
                """);
        assertThat(muster.shell("muster run --snapshot-dir snaps -n 2 sh rank").failure(9))
                .contains(
                        "rank 0 saved 1 after 2",
                        "'latest' in the save folder of rank 0",
                        "snapshot 2 is given up: rank 1 skipped it");
        assertThat(folder.resolve("snaps/snapshot-0-3")).isDirectory();
        assertThat(folder.resolve("snaps/snapshot-0-2")).doesNotExist();
    }

    @Test
    void aFullDiskIsNamedAndTheJobGoesOn() throws IOException {
        Needs.root();
        Muster muster = withRank(Muster.local(), """
                mkdir "$MUSTER_SAVE_DIR/1.tmp"
                head -c 4M /dev/urandom >"$MUSTER_SAVE_DIR/1.tmp/big"
                mv "$MUSTER_SAVE_DIR/1.tmp" "$MUSTER_SAVE_DIR/1"
                until grep -q 'given up' errors; do sleep 0.02; done
                save 2
                """);
        assertThat(muster.under("unshare", "--mount").shell("""
                mkdir small && mount -t tmpfs -o size=1m none small &&
                muster run --snapshot-dir small/snaps --mca sstore stage -n 1 sh rank 2>errors && ls small/snaps""").successLines())
                .contains("snapshot-0-2")
                .doesNotContain("snapshot-0-1");
        assertThat(Run.read(folder.resolve("errors"))).contains("snapshot 1 is given up", "rank 0", "No space left");
    }

    @Test
    void whatCannotBeSavedOrRestartedIsRefused() {
        Muster muster = Muster.local().in(folder);
        try (Run run = muster.start("run", "-n", "1", "sh", "-c", "echo $MUSTER_JOB; exec sleep 600")) {
            assertThat(muster.run("checkpoint", run.awaitLines(1).getFirst()).failure(125))
                    .contains("--snapshot-dir");
        }
        assertThat(muster.run("run", "--checkpoint-every", "5", "true").failure(125))
                .contains("--snapshot-dir");
        assertThat(muster.run("restart", "nowhere").failure(125)).contains("nowhere");
        assertThat(folder.resolve("nowhere")).doesNotExist();
    }

    @Test
    void aMovedProjectGoesOnWhereItIsNowAndKeepsItsOutput() throws IOException {
        Muster muster = withRank(Muster.local(), "echo first; save 1");
        muster.shell(
                        "mkdir -p old/sub; mv rank old/sub; (cd old; muster run -n 1 --wdir sub --snapshot-dir snaps --output-filename out sh rank) && mv old new")
                .success();
        assertThat(muster.run("restart", "new/snaps").failure(125)).contains("/old' is not there", "--wdir");
        restarted(muster.shell("cd new; muster restart snaps --wdir ."), 1);
        assertThat(folder.resolve("old")).doesNotExist();
        assertThat(folder.resolve("new/out.1.0")).hasContent("first\n1 of 0 1 e1 \n");
        restarted(muster.shell("muster restart new/snaps --wdir new --output-filename other"), 1);
        assertThat(folder.resolve("other.1.0")).hasContent("1 of 0 1 e1 \n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"rm -r $d", "mv $d $d.old"})
    void aRankMayReplaceItsSaveFolder(String removal) throws IOException {
        withRank(Muster.local(), "d=$MUSTER_SAVE_DIR; " + removal + "; mkdir $d; save 1")
                .shell("muster run -n 2 --snapshot-dir snaps sh rank")
                .success();
        assertThat(folder.resolve("snaps/snapshot-0-1/rank-1/state")).hasContent("1 of 1");
    }

    @Test
    void anotherUsersSnapshotIsNeitherRunNorRemoved() throws IOException {
        Needs.root();
        Muster muster = withRank(Muster.local(), "save 1; save 2");
        muster.shell("muster run -n 1 --snapshot-dir snaps sh rank && chown 65534 snaps/snapshot-0-2")
                .success();
        restarted(muster.env("AGAIN", 3).run("restart", "snaps", "--mca", "sstore_base_keep", "1"), 1);
        assertThat(folder.resolve("snaps").toFile().list())
                .containsExactlyInAnyOrder("muster.finished", "muster.lock", "snapshot-0-2", "snapshot-1-3");
    }

    @Test
    void aPathThatIsNotUtf8IsRefusedAndNoOtherFolderIsMade() {
        Run.Result result = Muster.local()
                .in(folder)
                .shell(
                        "mkdir $'\\xe9'; cd $'\\xe9'; muster run --snapshot-dir s true; s=$?; cd ..; rmdir $'\\xe9'; exit $s");
        assertThat(result.failure(125)).contains("is not UTF-8");
        assertThat(folder).isEmptyDirectory();
    }
}
