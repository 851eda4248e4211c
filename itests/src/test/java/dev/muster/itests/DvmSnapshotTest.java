package dev.muster.itests;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Run;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs that save and restart in one DVM, which has two slots on each of node1 and node2. */
class DvmSnapshotTest {
    /** Shows what it is restored with. Otherwise it saves once, or with "wait" each time that it is asked to. */
    private static final String RANK = """
            save() {
              mkdir "$MUSTER_SAVE_DIR/$1.tmp"
              echo "$1 of $MUSTER_RANK" >"$MUSTER_SAVE_DIR/$1.tmp/state"
              mv "$MUSTER_SAVE_DIR/$1.tmp" "$MUSTER_SAVE_DIR/$1"
            }
            if [ "$MUSTER_SNAPSHOT" ]; then
              echo "$(cat "$MUSTER_RESTORE_DIR/state") on $(hostname) in ${PWD##*/}"
            elif [ "$1" = wait ]; then
              n=0
              trap 'save $((n += 1))' "$MUSTER_CHECKPOINT_SIGNAL"
              echo "$MUSTER_JOB"
              while [ "$n" != "$2" ]; do sleep 0.05; done
            else
              save 1
            fi
            """;

    @TempDir
    static Path shared;

    private static boolean started;

    @TempDir
    Path folder;

    private static Muster in(Path folder) {
        return Cluster.head()
                .in(folder)
                .env("MUSTER_DVM_DIR", shared.resolve("dvms"))
                .env("RUN", "muster run --dvm default");
    }

    private Run.Result shell(String script) {
        return in(folder).shell(script);
    }

    @BeforeAll
    static void start() {
        in(shared).run("dvm", "start", "-H", "node1:2,node2:2").success();
        started = true;
    }

    @BeforeEach
    void writeTheRank() throws IOException {
        Files.writeString(folder.resolve("rank"), RANK);
    }

    @AfterAll
    static void stoppingGivesAJobItsResultAndFreesItsFolder() throws IOException {
        if (started) {
            Files.writeString(shared.resolve("rank"), RANK);
            try (Run job = in(shared).startShell("exec $RUN -n 1 --snapshot-dir snaps sh rank wait")) {
                try {
                    job.awaitLines(1);
                } finally {
                    in(shared).run("dvm", "stop").success();
                }
                assertThat(job.finish().failure(143)).contains("DVM is stopping");
            }
            Cluster.awaitNothingLeft("head", "node1", "node2", "node3");
        }
    }

    private List<String> restarted(String script, int number) {
        Run.Result result = shell(script);
        assertThat(result.status()).as(result.toString()).isZero();
        assertThat(result.err()).isEqualTo("muster: restarting from snapshot " + number + "\n");
        return result.lines();
    }

    @ParameterizedTest
    @ValueSource(strings = {"central", "stage"})
    void aJobIsStoppedAndGoesOnInTheDvmOrWithoutIt(String sstore) {
        try (Run run = in(folder)
                .startShell("exec $RUN -n 3 --snapshot-dir snaps --mca sstore_stage_local_dir /mnt --mca sstore "
                        + sstore + " sh rank wait")) {
            String job = run.awaitLines(3).getFirst();
            assertThat(shell("muster checkpoint " + job).success()).isEqualTo("1\n");
            assertThat(shell("$RUN -n 1 --snapshot-dir snaps true").failure(125))
                    .contains("another job is using");
            // That refusal must not have dropped the DVM's lock.
            assertThat(shell("muster restart snaps").failure(125)).contains("another job is using");
            String here = " in " + folder.getFileName();
            assertThat(restarted(
                            "muster checkpoint --stop " + job + " &>stop && cd / && muster restart --dvm default "
                                    + folder + "/snaps",
                            2))
                    .containsExactlyInAnyOrder(
                            "2 of 0 on node1" + here, "2 of 1 on node1" + here, "2 of 2 on node2" + here);
            assertThat(run.finish().failure(143))
                    .contains(
                            "stopped at snapshot 2",
                            "Resume it with: muster restart --dvm default " + folder + "/snaps");
        }
        assertThat(restarted("muster restart snaps --seq 1 -H node3:3", 1))
                .hasSize(3)
                .allMatch(line -> line.matches("1 of . on node3 .*"));
        assertThat(Cluster.on("node1").shell("find /mnt -name state").success()).isEmpty();
    }

    @Test
    void aPlainRunsSnapshotRestartsInTheDvmWithTheCallersPaths() {
        shell(
                        "mkdir project; cd project; cp ../rank .; muster run -n 1 --snapshot-dir snaps sh rank; cd ..; mv project moved")
                .success();
        assertThat(shell("muster restart --dvm default moved/snaps").failure(125))
                .contains("--wdir");
        restarted("muster restart --dvm default moved/snaps --wdir moved --output-filename out", 1);
        assertThat(folder.resolve("out.1.0")).hasContent("1 of 0 on node1 in moved");
    }

    @Test
    void theLinesOfABatchHaveAFolderEach() throws IOException {
        Files.writeString(folder.resolve("jobs"), "--snapshot-dir a sh rank wait 2\n--snapshot-dir b sh rank wait 1\n");
        shell("$RUN -n 2 --checkpoint-every 0.1 --batch jobs").success();
        assertThat(folder.resolve("a/snapshot-0-2")).isDirectory();
        assertThat(folder.resolve("b/snapshot-0-1")).isDirectory();
        assertThat(shell("$RUN --snapshot-dir c --batch jobs").failure(125))
                .contains("cannot share one --snapshot-dir");
    }

    /** Each of these fails after the DVM has locked the folder. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "$RUN --snapshot-dir snaps true | holds snapshots of an earlier run",
                "muster restart --dvm default snaps --seq 7 | holds no snapshot 7",
                "muster restart --dvm default snaps --timeout soon | --timeout",
                "muster restart --dvm default snaps --mca routed_radix 3 | daemons run with",
                "muster restart --dvm default snaps --mca errmgr nosuch | nosuch",
                "muster restart --dvm default snaps -H node3 | node3"
            })
    void aRefusalFreesTheFolder(String command, String message) {
        shell("$RUN -n 1 --snapshot-dir snaps sh rank").success();
        assertThat(shell(command).failure(125)).contains(message);
        assertThat(restarted("muster restart snaps", 1))
                .singleElement()
                .asString()
                .startsWith("1 of 0 on head");
    }

    @Test
    void aJobThatIsEndedWhileItWaitsFreesItsFolder() {
        try (Run first = in(folder).startShell("exec $RUN -n 4 sh -c 'echo up; exec sleep 600'")) {
            first.awaitLines(4);
            try (Run second = in(folder).startShell("exec $RUN -n 1 --snapshot-dir snaps sh rank 2>&1")) {
                second.awaitLines(1);
                second.signal("TERM");
                assertThat(second.finish().status()).isEqualTo(143);
            }
            first.signal("TERM");
            assertThat(first.finish().status()).isEqualTo(143);
        }
        shell("$RUN -n 1 --snapshot-dir snaps sh rank").success();
        assertThat(folder.resolve("snaps/snapshot-0-1")).isDirectory();
    }

    @Test
    void snapshotsLeaveNoDescriptorOrThreadBehind() {
        String pid = shell("muster dvm list --json").success().replaceAll("(?s).*\"pid\":(\\d+).*", "$1");
        String jobs =
                "for i in $(seq 12); do echo --map-by node -n 2 --snapshot-dir $$.$i --mca sstore $S sh rank; done | $RUN --batch -";
        String both = "S=central; " + jobs + " && rm -r $$.* && S=stage && " + jobs;
        IntSupplier held = () -> Stream.of("fd", "task")
                .mapToInt(name -> requireNonNull(new File("/proc/" + pid + "/" + name).list()).length)
                .sum();
        shell(both).success();
        int before = held.getAsInt();
        shell(both).success();
        // Fewer than one for each job, since the JVM starts threads of its own.
        Run.await(
                () -> "about " + before + " descriptors and threads, not " + held.getAsInt(),
                () -> held.getAsInt() < before + 6);
    }
}
