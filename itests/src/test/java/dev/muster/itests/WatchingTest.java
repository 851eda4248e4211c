package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code muster top} and {@code --report}. Where no job is named, they run on the test cluster, which has no other test's jobs. */
class WatchingTest {
    private static final long MB = 1 << 20;

    @TempDir
    Path folder;

    private JsonObject report(String name) {
        return JsonParser.parseString(Run.read(folder.resolve(name))).getAsJsonObject();
    }

    /** Returns the fields of each item of a list, joined by spaces. */
    private static List<String> rows(JsonObject report, String list, String... fields) {
        return report.getAsJsonArray(list).asList().stream()
                .map(item -> Stream.of(fields)
                        .map(item.getAsJsonObject()::get)
                        .map(value -> value.isJsonNull() ? "-" : value.getAsString())
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    private static double number(JsonObject report, int index, String field) {
        JsonElement rank = report.getAsJsonArray("ranks").get(index);
        return rank.getAsJsonObject().get(field).getAsDouble();
    }

    /** The child takes 150 MB, works for 0.3 s of CPU time, says so, and then does as it is told. */
    private static String child(String then) {
        return Needs.file("/usr/bin/python3") + " -c 'import time; x = b\"a\" * (150 << 20)\n"
                + "while time.process_time() < 0.3: pass\nprint(\"worked\", flush=True)\n" + then + "'";
    }

    @Test
    void bothCountChildrenOnOtherHostsAndNameANodeThatFails() throws IOException {
        Files.writeString(
                folder.resolve("rank"),
                "[ $MUSTER_RANK = 0 ] && " + child("while True: print(1, flush=True); time.sleep(0.01)")
                        + "\nsleep 600");
        Muster head = Cluster.head().in(folder);
        try (Run run = head.startShell(
                "exec muster run --report r.json -H node1:2,node2:1 --oversubscribe -n 3 --bind-to none sh rank")) {
            run.awaitLines(1);
            long daemon = Cluster.daemon("node2");
            Run.await(
                    () -> "rank 2", () -> head.run("top", "-d", "0.1").success().contains("3 running"));
            Run.signal("STOP", daemon);
            try {
                assertThat(head.run("top", "--interval", "0.1").success())
                        .contains("3 ranks on 2 nodes: 2 running, 1 silent", "1 silent node: node2")
                        .containsPattern("\n0 +node1 +running +\\d+ +\\d+% +1\\d\\d MB +[1-9][0-9.]* K?B/s")
                        .containsPattern("\n1 +node1 +running +\\d+ +0% +\\S+ .B +0 B/s +([1-9]|0:)")
                        .containsPattern("\n2 +node2 +silent( +-){5}\n")
                        .doesNotContain("\033");
            } finally {
                Run.signal("KILL", daemon);
            }
            assertThat(run.finish().status()).isEqualTo(125);
        }
        JsonObject report = report("r.json");
        assertThat(report.get("status").getAsInt()).isEqualTo(125);
        assertThat(report.get("message").getAsString()).contains("node2");
        assertThat(rows(report, "ranks", "host", "state", "status"))
                .containsExactly("node1 ended 143", "node1 ended 143", "node2 lost -");
        assertThat(number(report, 0, "userSeconds") + number(report, 0, "systemSeconds"))
                .isGreaterThan(0.25);
        assertThat(number(report, 0, "peakMemoryBytes")).isGreaterThan(150 * MB);
        assertThat(number(report, 1, "peakMemoryBytes")).isLessThan(20 * MB);
        Cluster.awaitNothingLeft("head", "node1", "node2");
    }

    @Test
    void topFollowsTheWindowAndGivesTheTerminalBackHoweverItEnds() {
        Muster muster = Muster.local().in(folder);
        String tmux = Needs.file("/usr/bin/tmux") + " -f /dev/null -S tmux ";
        String job = "exec muster run -n 2 sh -c 'echo $MUSTER_JOB; until [ -e go ]; do sleep 0.05; done'";
        try (Run run = muster.startShell(job)) {
            String id = run.awaitLines(2).getFirst();
            muster.env("JOB", id)
                    .env(
                            "LOOP",
                            "trap : INT; was=$(stty -g); for i in 1 2 3; do muster top -d 0.1 $JOB;"
                                    + " echo status $? $([ $was = $(stty -g) ] && echo restored); read; done")
                    .env("SHELL", "/bin/bash")
                    .shell(tmux + "new -d -x 80 -y 24 \"$LOOP\"")
                    .success();
            BiConsumer<String, String> step = (action, shown) -> {
                muster.shell(action).success();
                Supplier<String> screen =
                        () -> muster.shell(tmux + "capture-pane -p").success();
                Run.await(
                        () -> shown + " in " + screen.get(), () -> screen.get().matches(shown));
            };
            String live = "job " + id + ": running.*\n2 ranks on 1 node: 2 running\n(.*\n){%d}q quit.*\n";
            try {
                step.accept("true", live.formatted(21));
                step.accept(tmux + "resize-window -x 100 -y 30", live.formatted(27));
                step.accept(tmux + "send q", "status 0 restored\n+");
                step.accept(tmux + "send Enter", live.formatted(27));
                step.accept(tmux + "send C-c", "(?s).*\nstatus 130 restored\n+");
                step.accept(tmux + "send Enter", live.formatted(27));
                step.accept("touch go", "(?s).*\njob " + id + " has ended\nstatus 0 restored\n+");
            } finally {
                muster.shell(tmux + "kill-server");
            }
            assertThat(muster.run("top", id).failure(125)).contains("no job '" + id + "'");
            assertThat(muster.run("top", "-d", "0", id).failure(125)).contains("0.1");
        }
    }

    @Test
    void aReportHasShortRanksRestartsAndSnapshots() throws IOException {
        Files.writeString(folder.resolve("rank"), """
                case $MUSTER_EPOCH in
                0) mkdir $MUSTER_SAVE_DIR/1.tmp; mv $MUSTER_SAVE_DIR/1.tmp $MUSTER_SAVE_DIR/1
                   until [ -e snaps/snapshot-0-1 ]; do sleep 0.02; done
                   echo cmd=init pmi_version=1 pmi_subversion=1 >&3; read r <&3; echo cmd=abort exitcode=3 >&3; sleep 600 ;;
                *) [ -z "$HOLD" ] || sleep 600; %s ;;
                esac
                """.formatted(child("")));
        Muster muster = Muster.local().in(folder);
        Run.Result result =
                muster.shell("muster run --report r.json --snapshot-dir snaps --max-restarts 1 --bind-to core"
                        + " -n 1 sh rank '</script>' $'\\xff'");
        assertThat(result.status()).as(result.toString()).isZero();
        JsonObject report = report("r.json");
        assertThat(report.get("command").getAsString()).isEqualTo("sh rank '</script>' '\uFFFD'");
        assertThat(rows(report, "ranks", "epoch", "state", "status")).containsExactly("0 failed 3", "1 exited 0");
        assertThat(rows(report, "ranks", "cpus")).allMatch(cpus -> cpus.matches("[0-9,-]*[0-9]"));
        assertThat(rows(report, "snapshots", "number")).containsExactly("1");
        assertThat(rows(report, "epochs", "snapshot", "cause").getLast())
                .matches("1 rank 0 on .* called MPI_Abort with code 3.*");
        assertThat(number(report, 1, "userSeconds") + number(report, 1, "systemSeconds"))
                .isGreaterThan(0.29);
        assertThat(number(report, 1, "end") - number(report, 1, "start")).isGreaterThan(0.29);
        assertThat(number(report, 1, "start")).isGreaterThan(number(report, 0, "end"));
        assertThat(number(report, 1, "peakMemoryBytes")).isBetween(150.0 * MB, 200.0 * MB);

        assertThat(muster.shell(
                                "rm snaps/muster.finished; cd /; HOLD=1 muster restart --timeout 0.5 --report $HOME/r.HTML $HOME/snaps")
                        .status())
                .isEqualTo(124);
        assertThat(Run.read(folder.resolve("r.HTML")))
                .startsWith("<!DOCTYPE html>")
                .contains("\"status\":124", "'\\u003c/script>'");
    }

    @Test
    void aReportThatCannotBeWrittenFailsTheRun() {
        Muster muster = Muster.local().in(folder);
        assertThat(muster.run("run", "--report", "no/r.json", "-n", "1", "touch", "ran")
                        .failure(125))
                .contains("cannot write the report no/r.json");
        assertThat(folder.resolve("ran")).doesNotExist();
        assertThat(muster.run("run", "--report", "/dev/full", "-n", "1", "true").failure(125))
                .contains("No space left", "ended with status 0");
        assertThat(muster.run("run", "--report", "both", "--stdout-file", "both", "-n", "1", "echo", "result")
                        .failure(125))
                .contains("something else has written to it");
        assertThat(folder.resolve("both")).hasContent("result");
        assertThat(muster.shell("echo a | muster run --each - --report r.json echo {}")
                        .failure(125))
                .contains("{line}");
        assertThat(muster.shell("muster run --report /dev/stdout -n 1 echo first; echo last")
                        .success())
                .matches("first\n\\{.*}\nlast\n");
        // The rank ends only once the reader has found the pipe open and empty, and not at its end.
        assertThat(muster.shell("mkfifo pipe; exec 3<>pipe 4<pipe 3>&-; muster run --report pipe -n 1"
                                + " sh -c 'echo begun; until [ -e go ]; do sleep 0.02; done'"
                                + " | { read; read -t 0 <&4 && echo too early; touch go; cat <&4; }")
                        .success())
                .matches("\\{.*\"status\":0.*}\n");
    }

    @Test
    void bothServeTheJobsOfADvmAndThoseThatTheySpawn() throws IOException {
        Muster head = Cluster.head().in(folder).env("MUSTER_DVM_DIR", folder.resolve("dvms"));
        Files.writeString(folder.resolve("rank"), """
                if [ $1 = parent ]; then
                  echo cmd=init pmi_version=1 pmi_subversion=1 >&3; read r <&3
                  printf '%s\\n' mcmd=spawn nprocs=1 execname=sh totspawns=1 spawnssofar=1 argcnt=2 arg1=rank arg2=child endcmd >&3
                  read r <&3
                fi
                echo $MUSTER_JOB; until [ -e go ]; do sleep 0.05; done
                """);
        head.shell("cd /; umask 022; muster dvm start -H head:4").success();
        try (Run run =
                head.startShell("umask 077; exec muster run --dvm default --report r.json -n 1 sh rank parent")) {
            String id = run.awaitLines(2).getFirst();
            assertThat(head.run("top", "-d", "0.1").success())
                    .contains("job " + id)
                    .containsPattern("\n2\\.0 +head +running");
            assertThat(head.shell("muster run --dvm default --report r.json -n 1 true")
                            .failure(125))
                    .contains("another job");
            try (Run batch =
                    head.startShell("seq 2 | muster run --dvm default --each - --report {line}.json -n 1 sh rank {}")) {
                batch.awaitLines(2);
                assertThat(head.run("top", "-d", "0.1").success()).contains("3 jobs", "sh rank parent", "sh rank 2");
                run.signal("INT");
                assertThat(run.finish().status()).isEqualTo(130);
                Files.createFile(folder.resolve("go"));
                assertThat(batch.finish().status()).isZero();
            }
        } finally {
            head.run("dvm", "stop").success();
        }
        assertThat(report("r.json").get("status").getAsInt()).isEqualTo(130);
        assertThat(rows(report("r.json"), "ranks", "jobNumber", "rank", "state"))
                .containsExactly("1 0 ended", "2 0 ended");
        assertThat(Files.getPosixFilePermissions(folder.resolve("r.json"))).hasSize(2);
        assertThat(rows(report("2.json"), "epochs", "command")).containsExactly("sh rank 2");
    }
}
