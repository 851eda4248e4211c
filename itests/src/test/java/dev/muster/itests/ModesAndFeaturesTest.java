package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each feature works in each way of starting a job. In all of them the script "work" runs as two ranks on node1. */
class ModesAndFeaturesTest {
    /** Each has a shell command that starts the job with the options in $OPTIONS, and one that restarts it. */
    enum Mode {
        PLAIN("muster run -H node1:2 -n 2 $OPTIONS sh work", "muster restart"),
        DVM("muster run --dvm default -n 2 $OPTIONS sh work", "muster restart --dvm default"),
        BATCH(
                "echo $OPTIONS sh work >jobs; muster run --dvm default -n 2 --batch jobs",
                "muster restart --dvm default"),
        /** The job is one rank that spawns the two. */
        SPAWNED("muster run -H node1:3 -n 1 $OPTIONS sh parent", "muster restart");

        final String start;
        final String restart;

        Mode(String start, String restart) {
            this.start = start;
            this.restart = restart;
        }
    }

    /** Does its own part, and then spawns over PMI-1. The run ends when the workers have. */
    private static final String PARENT = """
            eval "$IN_PARENT"
            ask() { printf '%s\\n' "$@" >&3; read -r reply <&3; }
            ask 'cmd=init pmi_version=1 pmi_subversion=1'
            ask mcmd=spawn nprocs=2 execname=sh totspawns=1 spawnssofar=1 argcnt=1 arg1=work preput_num=0 info_num=0 endcmd
            ask cmd=finalize
            touch "$HOME/spawned"
            """;

    /** Fails the job once, when rank 0 is done. A worker waits until the spawn is answered, which it would otherwise fail. */
    private static final String FAIL_ONCE = """
            if [ $MUSTER_EPOCH$MUSTER_RANK = 01 ]; then
                until [ -e done ] && [ -e spawned -o ! -e parent ]; do sleep 0.02; done
                exit 7
            fi
            touch done
            """;

    @TempDir
    static Path shared;

    private static boolean started;

    @TempDir
    Path folder;

    private static Muster in(Path folder) {
        return Cluster.head().in(folder).env("MUSTER_DVM_DIR", shared.resolve("dvms"));
    }

    @BeforeAll
    static void start() {
        in(shared).run("dvm", "start", "-H", "node1:2").success();
        started = true;
    }

    @AfterAll
    static void stop() {
        if (started) {
            in(shared).run("dvm", "stop").success();
            Cluster.awaitNothingLeft("head", "node1");
        }
    }

    private Muster job(Mode mode, String options, String work) throws IOException {
        Files.writeString(folder.resolve("work"), work);
        if (mode == Mode.SPAWNED) {
            Files.writeString(folder.resolve("parent"), PARENT);
        }
        return in(folder).env("OPTIONS", options);
    }

    private static List<String> linesOf(Run.Result result) {
        assertThat(result.status()).as(result.toString()).isZero();
        return result.lines();
    }

    /** Of a job that spawns, the parent saves, and hands its state to the workers that it spawns again. */
    @ParameterizedTest
    @EnumSource
    void snapshots(Mode mode) throws IOException {
        String saveOrRestore = """
                if [ "$MUSTER_SNAPSHOT" ]; then cp "$MUSTER_RESTORE_DIR/state" restored.$MUSTER_RANK; else
                    (cd "$MUSTER_SAVE_DIR"; mkdir 3.tmp; echo "state $MUSTER_RANK" >3.tmp/state; mv 3.tmp 3)
                fi
                """;
        boolean spawned = mode == Mode.SPAWNED;
        String work = spawned ? "cat restored.0 || true" : saveOrRestore + "cat restored.$MUSTER_RANK || true";
        Muster muster = job(mode, "--snapshot-dir snaps", work).env("IN_PARENT", saveOrRestore);
        assertThat(linesOf(muster.shell(mode.start))).isEmpty();
        Run.Result result = muster.shell(mode.restart + " snaps");
        assertThat(linesOf(result)).containsExactlyInAnyOrder("state 0", spawned ? "state 0" : "state 1");
        assertThat(result.err()).isEqualTo("muster: restarting from snapshot 3\n");
    }

    @ParameterizedTest
    @EnumSource
    void restarts(Mode mode) throws IOException {
        Run.Result result = job(mode, "--max-restarts 1", "echo $MUSTER_RANK in $MUSTER_EPOCH\n" + FAIL_ONCE)
                .shell(mode.start);
        assertThat(linesOf(result)).containsExactlyInAnyOrder("0 in 0", "1 in 0", "0 in 1", "1 in 1");
        assertThat(result.err()).contains("rank 1 on node1 exited with status 7", "; restarting the job");
    }

    /** The input is whole in each epoch. A batch's jobs and spawned workers have none, and take none from others. */
    @ParameterizedTest
    @EnumSource
    void input(Mode mode) throws IOException {
        Muster muster = job(mode, "--max-restarts 1", "[ $MUSTER_RANK = 0 ] && echo rank $(wc -l)\n" + FAIL_ONCE)
                .env("IN_PARENT", "echo parent $(wc -l)");
        List<String> expected = switch (mode) {
            case PLAIN, DVM -> List.of("rank 5", "rank 5");
            case BATCH -> List.of("rank 0", "rank 0");
            case SPAWNED -> List.of("parent 5", "rank 0", "parent 5", "rank 0");
        };
        for (String source : List.of("exec <five", "exec < <(cat five)")) {
            assertThat(linesOf(muster.shell("rm -f done spawned; seq 5 >five; " + source + "; " + mode.start)))
                    .as(source)
                    .containsExactlyElementsOf(expected);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"PLAIN", "DVM"})
    void aRestartFromASnapshotReadsTheStoredInput(Mode mode) throws IOException {
        String work = "wc -l; cd $MUSTER_SAVE_DIR; n=$((MUSTER_EPOCH + 1)); mkdir $n.tmp; mv $n.tmp $n";
        Muster muster = job(mode, "--snapshot-dir snaps", work);
        assertThat(muster.shell("seq 5 >five; " + mode.start + " <five").successLines())
                .containsExactlyInAnyOrder("5", "0");
        assertThat(linesOf(muster.shell(mode.restart + " snaps"))).containsExactlyInAnyOrder("5", "0");
        assertThat(linesOf(muster.shell("seq 3 | " + mode.restart + " snaps"))).containsExactlyInAnyOrder("3", "0");
    }

    @ParameterizedTest
    @EnumSource
    void preload(Mode mode) throws IOException {
        Files.createDirectory(folder.resolve("data"));
        Files.writeString(folder.resolve("data/mesh"), "cells");
        String files = "--preload-files data/mesh,work" + (mode == Mode.SPAWNED ? ",parent" : "");
        assertThat(job(mode, files, "echo $MUSTER_RANK $(hostname) $(cat mesh)")
                        .shell(mode.start)
                        .successLines())
                .containsExactlyInAnyOrder("0 node1 cells", "1 node1 cells");
    }

    @ParameterizedTest
    @EnumSource
    void outputFiles(Mode mode) throws IOException {
        assertThat(job(mode, "--output-filename out", "echo output $MUSTER_RANK")
                        .shell(mode.start)
                        .success())
                .isEmpty();
        String prefix = mode == Mode.SPAWNED ? "out.2." : "out.1.";
        assertThat(folder.resolve(prefix + 0)).hasContent("output 0");
        assertThat(folder.resolve(prefix + 1)).hasContent("output 1");
    }
}
