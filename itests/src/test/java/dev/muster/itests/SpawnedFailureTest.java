package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The failure of a spawned worker goes to the errmgr of the job that spawned it. The parent speaks PMI-1 from a shell. */
class SpawnedFailureTest {
    private static final String PARENT = """
            ask() { printf '%s\\n' "$@" >&3; read -r reply <&3; }
            ask 'cmd=init pmi_version=1 pmi_subversion=1'
            ask mcmd=spawn nprocs=2 execname=./worker totspawns=1 spawnssofar=1 argcnt=0 preput_num=0 info_num=0 endcmd
            touch spawned
            until [ -e done.0 ] && { [ -e done.1 ] || grep -q 'goes on without' err; }; do sleep 0.02; done
            ask cmd=finalize
            echo parent $MUSTER_EPOCH
            """;

    /** In epoch 0, rank 1 does what FAULT says, and rank 0 waits for what becomes of that. */
    private static final String WORKER = """
            until [ -e spawned ]; do sleep 0.02; done
            if [ $MUSTER_EPOCH = 0 ]; then
              [ $MUSTER_RANK = 1 ] && eval "$FAULT"
              until [ -e done.1 ] || grep -q 'goes on without' err; do sleep 0.02; done
            fi
            echo worker $MUSTER_RANK $MUSTER_EPOCH
            touch done.$MUSTER_RANK
            """;

    private static final String KILL_DAEMON = "kill -9 $PPID; sleep 60";

    @TempDir
    Path folder;

    private Run.Result run(String errmgr, String fault) throws IOException {
        Files.writeString(folder.resolve("parent"), PARENT);
        Files.writeString(folder.resolve("worker"), WORKER);
        return Cluster.head()
                .in(folder)
                .env("FAULT", fault)
                .shell("chmod +x worker; muster run -H head:2,node1:1 -n 1 --mca errmgr " + errmgr
                        + " sh parent 2>err; status=$?; cat err >&2; exit $status");
    }

    @ParameterizedTest
    @ValueSource(strings = {"exit 7", KILL_DAEMON})
    void autorRestartsTheWholeJob(String fault) throws IOException {
        Run.Result result = run("autor", fault);
        assertThat(result.status()).as(result.toString()).isZero();
        assertThat(result.lines()).containsExactlyInAnyOrder("parent 1", "worker 0 1", "worker 1 1");
        assertThat(result.err()).matches("muster: spawned job 2: .*node1.*; restarting the job on head\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"exit 7", KILL_DAEMON})
    void restartStartsThatWorkerAlone(String fault) throws IOException {
        Run.Result result = run("restart", fault);
        assertThat(result.status()).as(result.toString()).isZero();
        assertThat(result.lines()).containsExactlyInAnyOrder("parent 0", "worker 0 0", "worker 1 1");
        assertThat(result.err()).matches("muster: spawned job 2: .*; restarting rank 1 on node1\n");
    }

    @Test
    void theStatusTellsOfAWorkerThatTheJobWentOnWithout() throws IOException {
        Run.Result result = run("continue", "exit 7");
        assertThat(result.failure(7)).contains("spawned job 2: rank 1 on node1 exited with status 7");
        assertThat(result.lines()).containsExactlyInAnyOrder("parent 0", "worker 0 0");
    }

    @Test
    void abortEndsTheParentToo() throws IOException {
        Run.Result result = run("abort", KILL_DAEMON);
        assertThat(result.failure(125)).contains("spawned job 2: node1: the daemon was lost");
        assertThat(result.out()).isEmpty();
    }
}
