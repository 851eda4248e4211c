package dev.muster.itests;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.JavaRanks;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.ProcFiles;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Batches and Java clients, in one DVM of four slots. */
class BatchTest {
    private static final String BATCH = "exec muster run --dvm b --batch ";
    private static Path folder = Path.of("");
    private static Muster muster = Muster.local();

    @BeforeAll
    static void startDvm(@TempDir Path empty) {
        folder = empty;
        muster = JavaRanks.in(Cluster.head(), folder).env("MUSTER_DVM_DIR", folder.resolve("dvms"));
        muster.shell("muster dvm start --name b -H head:2,node1:2").success();
    }

    @AfterAll
    static void stopDvm() {
        muster.shell("muster dvm stop --name b").success();
        Cluster.awaitNothingLeft("head", "node1");
    }

    private static Map<Integer, JsonObject> results(String file) {
        Map<Integer, JsonObject> byLine = new TreeMap<>();
        Run.read(folder.resolve(file))
                .lines()
                .map(JsonParser::parseString)
                .forEach(result -> assertThat(
                                byLine.put(result.getAsJsonObject().get("line").getAsInt(), result.getAsJsonObject()))
                        .isNull());
        return byLine;
    }

    @Test
    void aLineThatWouldOverwriteARunningJobsOutputIsRefused() throws IOException {
        Files.writeString(folder.resolve("twice"), """
        -n 1 --output-filename same sh -c 'echo first; until [ -e refused ]; do sleep 0.05; done'
        -n 1 --output-filename same echo second
        """);
        try (Run batch = muster.startShell(BATCH + "twice")) {
            Run.await(batch::toString, () -> batch.err().contains("another job in this DVM writes to"));
            Files.createFile(folder.resolve("refused"));
            assertThat(batch.finish().status()).isNotZero();
        }
        assertThat(folder.resolve("same.1.0")).hasContent("first");
        muster.shell("muster run --dvm b -n 1 --output-filename same true").success();
    }

    @Test
    void eachLineIsAJobThatFailsAlone() throws IOException {
        Files.writeString(folder.resolve("sent"), "preloaded\n");
        Files.writeString(
                folder.resolve("jobs"),
                """
                # a comment
                sh -c 'sleep 0.2; exit 3'
                --no-such-option true
                no-such-program

                echo "open
                -n\t4 sh -c 'echo $SHARED'
                -H node1 --preload-files sent cat sent
                """.replace("\n", "\r\n") + "sh -c 'printf a; sleep 0.01; printf b'\n".repeat(30));
        Run.Result result = muster.shell(BATCH + "jobs --results done -n 1 -x SHARED=s");

        assertThat(result.failure(3))
                .contains("jobs, line 2: ", "jobs, line 3: there is no option", "jobs, line 6: a \" is not closed")
                .endsWith("muster: 4 of 36 jobs failed: lines 2, 3, 4, 6\n")
                .doesNotContain("line 1", "line 9");
        assertThat(result.lines().stream().collect(Collectors.groupingBy(line -> line, Collectors.counting())))
                .isEqualTo(Map.of("ab", 30L, "s", 4L, "preloaded", 1L));
        Map<Integer, JsonObject> results = results("done");
        assertThat(results).hasSize(36);
        assertThat(Stream.of(2, 3, 4, 6, 7)
                        .map(line ->
                                requireNonNull(results.get(line)).get("status").getAsInt()))
                .containsExactly(3, 125, 127, 125, 0);
        assertThat(requireNonNull(results.get(7)).get("hosts")).hasToString("[\"head\",\"node1\"]");
        assertThat(requireNonNull(results.get(3)).get("started").isJsonNull()).isTrue();
    }

    /** The first four parents take every slot, and spawn only when all are there. */
    @Test
    void jobsThatSpawnGetTheirSlotsAndTheirOutputIsTracedToThem() throws IOException {
        Files.writeString(folder.resolve("parent"), """
                ask() { printf '%s\\n' "$@" >&3; read -r reply <&3; }
                ask 'cmd=init pmi_version=1 pmi_subversion=1'
                touch up.$MUSTER_BATCH_LINE
                until set -- up.*; [ $# -ge 4 ]; do sleep 0.02; done
                ask mcmd=spawn nprocs=3 execname=printenv totspawns=1 spawnssofar=1 argcnt=1 arg1=MUSTER_BATCH_LINE \\
                    preput_num=0 info_num=0 endcmd
                ask cmd=finalize
                """);
        Files.writeString(folder.resolve("parents"), "# five of them\n" + "-n 1 sh parent\n".repeat(5));
        List<String> records = muster.shell(BATCH + "parents -l --mca iof json --output-filename 'logs/{line}'"
                        + " --snapshot-dir 'saved/{line}'")
                .successLines();

        for (int line = 2; line <= 6; line++) {
            assertThat(folder.resolve("logs/" + line + ".2.2")).hasContent("[" + line + "/2:2] " + line);
            assertThat(folder.resolve("saved/" + line)).isDirectory();
        }
        assertThat(records)
                .map(text -> JsonParser.parseString(text).getAsJsonObject())
                .allMatch(record -> record.has("line"))
                .filteredOn(record -> record.has("text"))
                .hasSize(15)
                .allMatch(record -> record.get("text").getAsString().equals(record.get("line") + "\n"));
    }

    @Test
    void aTerminalShowsTheProgressBelowTheOutput() throws IOException {
        Files.writeString(folder.resolve("watched"), """
                sh -c 'printf unfinished'
                false
                sh -c 'until [ -e seen ]; do sleep 0.02; done; echo last'
                """);
        try (Run batch = muster.startShell("TERM=xterm " + Needs.file("/usr/bin/script")
                + " -qec 'muster run --dvm b -l -n 1 --batch watched' /dev/null")) {
            Run.await(batch::toString, () -> batch.out().matches("(?s).*2 of 3 done, 1 running, 1 failed, .* left"));
            Files.createFile(folder.resolve("seen"));
            assertThat(batch.finish().status()).isEqualTo(1);
            String screen = batch.out().replaceAll("[^\n\r]*\r\033\\[K", "");
            assertThat(screen.lines().filter(line -> !line.startsWith("muster: watched, line 2: ")))
                    .containsExactly("[1/0] unfinished", "[3/0] last", "muster: 1 of 3 jobs failed: line 2");
        }
    }

    @Test
    void resultsDoNotOverwriteTheFileThatOutputIsAddedTo() {
        assertThat(muster.shell("echo kept >log; echo '-n 1 true' | (" + BATCH + "- --results /dev/stdout) >>log")
                        .failure(125))
                .contains("would overwrite the jobs' output");
        assertThat(folder.resolve("log")).hasContent("kept");
    }

    @Test
    void anEndlessBatchFillsTheSlotsAndEndsWithCtrlC() {
        try (Run batch = muster.startShell(
                BATCH + "- --results cut < <(yes -- \"-n 1 sh -c 'echo \\$\\$; exec sleep 600'\" 2>/dev/null)")) {
            List<String> ranks = batch.awaitLines(4);
            batch.signal("INT");
            assertThat(batch.finish().failure(130)).contains("the batch was ended by SIGINT", "nothing after line");
            ProcFiles.awaitEnd(ranks);
            assertThat(batch.out().lines()).hasSize(4);
        }
        assertThat(results("cut").values())
                .hasSizeBetween(4, 20)
                .allMatch(result -> result.get("status").getAsInt() == 130);
    }

    /** The second job asks for the folder as soon as the first one's result has come. */
    @Test
    void aJavaProgramsJobTakesSnapshots() throws IOException {
        JavaRanks.compile(folder, Files.writeString(folder.resolve("Saver.java"), """
                import dev.muster.client.*;

                public class Saver {
                    public static void main(String[] arguments) throws Exception {
                        String save = "cd $MUSTER_SAVE_DIR; mkdir 4.tmp; echo state >4.tmp/file; mv 4.tmp 4";
                        try (Dvm dvm = Dvm.connect("b")) {
                            for (int run = 0; run < 2; run++) {
                                DvmResult result = dvm.submit("-n", "3", "--snapshot-dir", "snaps", "sh", "-c", save).await();
                                System.out.println(result.status() + " " + result.messages().split("\\n")[0]);
                            }
                        }
                    }
                }
                """));
        assertThat(muster.shell("$JAVA Saver").successLines())
                .containsExactly("0 ", "125 snaps holds snapshots of an earlier run");
        assertThat(muster.shell("muster snapshots --json snaps").success()).contains("\"number\":4", "\"ranks\":3");
    }

    @Test
    void aJavaProgramSubmitsAwaitsAndCancels() throws IOException {
        JavaRanks.compile(folder, Files.writeString(folder.resolve("Submitter.java"), """
                import dev.muster.client.*;

                public class Submitter {
                    public static void main(String[] arguments) throws Exception {
                        DvmJob left;
                        try (Dvm dvm = Dvm.connect("b")) {
                            DvmJob endless = dvm.submit("-n", "1", "sleep", "600");
                            left = dvm.submit("-n", "1", "sleep", "600");
                            System.out.println(dvm.submit("-n", "1", "-H", "node1", "hostname").await().hosts());
                            System.out.println(dvm.submit("-n", "many", "true").onExit().get().status());
                            System.out.println(dvm.submit("-n", "1", "echo", "a\\0b").await().status());
                            System.out.println(endless.await(java.time.Duration.ZERO));
                            Thread.currentThread().interrupt();
                            endless.cancel();
                            Thread.interrupted();
                            System.out.println(endless.await());
                        }
                        try {
                            left.await();
                        } catch (MusterException e) {
                            System.out.println(e.getMessage());
                        }
                    }
                }
                """));
        assertThat(muster.shell("$JAVA Submitter").successLines())
                .containsExactly(
                        "node1",
                        "[node1]",
                        "125",
                        "125",
                        "Optional.empty",
                        "status 143: the job was cancelled",
                        "the connection to the DVM 'b' is closed");
    }
}
