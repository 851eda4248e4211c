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

/** The command {@code torchrun}, and jobs that follow their hosts. Only the real torchrun imports PyTorch here. */
class TorchrunTest {
    private static final Path COMMANDS = Muster.HOME.resolve("mpi/torchrun/bin");

    private static final String WORKER = """
            import os, sys
            names = "RANK LOCAL_RANK WORLD_SIZE LOCAL_WORLD_SIZE GROUP_RANK ROLE_NAME OMP_NUM_THREADS MASTER_PORT".split()
            names += ["TORCHELASTIC_" + name for name in ("RUN_ID", "RESTART_COUNT", "MAX_RESTARTS", "SIGNALS_TO_HANDLE")]
            print(sys.executable, sys.argv[1:], *(os.environ[name] for name in names))
            print("errors of", os.environ["RANK"], file=sys.stderr)
            """;

    /** Makes node1 a host that cannot be reached while there is a file called down. */
    private static final String SSH = """
            #!/bin/sh
            case " $* " in *" node1 "*) [ -e "${0%/*}/down" ] && exit 255;; esac
            exec ssh "$@"
            """;

    @TempDir
    Path folder;

    /** Returns what the console showed, and then each line of the logs after the name of its file. */
    private List<String> consoleAndLogs(String path) {
        return Cluster.head().in(folder).env("FIRST", path).shell("""
                rm -rf logs; unset OMP_NUM_THREADS; set -e
                PATH=$FIRST:$PATH torchrun --nproc_per 3 --max-restarts=2 --role actor --rdzv_id run7 --master-port 29617 \\
                  --log-dir logs -r 2 --tee 0:1,1:1 --local-ranks-filter 0,2 worker.py : 'part${local_rank}' >console 2>/dev/null
                sort console; cd logs/run7_*; grep -r '' . | sort
                """).successLines();
    }

    @Test
    void workersAndLogsAreAsUnderTheRealTorchrun() throws IOException {
        String real = Path.of(Needs.peer("ml/bin/torchrun")).getParent().toString();
        Files.writeString(folder.resolve("worker.py"), WORKER);
        assertThat(consoleAndLogs(COMMANDS + ":" + real))
                .isEqualTo(consoleAndLogs(real))
                .hasSize(7)
                .anyMatch(line -> line.startsWith("[actor0]:"));
    }

    /** node1 is down at the start, is back for the first restart, and is lost for the second. */
    @Test
    void aJobFollowsTheHostsThatAreUp() throws IOException {
        assertThat(Files.writeString(folder.resolve("flaky-ssh"), SSH).toFile().setExecutable(true))
                .isTrue();
        Run.Result result = Cluster.head().in(folder).env("COMMANDS", COMMANDS).shell("""
                touch down
                "$COMMANDS"/torchrun --mca plm_ssh_agent $PWD/flaky-ssh --mca errmgr_base_rejoin_wait 60 -H head,node1 \\
                  --nnodes 1:2 --nproc-per-node 2 --max-restarts 2 --tee 1 --log-dir logs --no-python sh -c '
                  case $TORCHELASTIC_RESTART_COUNT.$RANK in
                    0.1) echo 0 of $WORLD_SIZE; rm down; exit 3;;
                    1.3) touch down; kill -9 $PPID;;
                    2.1) echo 2 of $WORLD_SIZE; exit 3;;
                  esac
                  exec sleep 60'
                echo status $?; echo logs/*/*/1 | sed 's/none_[0-9a-f]*_//g'
                """);
        assertThat(result.lines())
                .as(result.err())
                .containsExactly(
                        "[default1]:0 of 2",
                        "[default1]:2 of 2",
                        "status 1",
                        "logs/head/attempt_0/1 logs/head/attempt_1/1 logs/head/attempt_2/1 logs/node1/attempt_1/1");
        assertThat(result.err())
                .containsSubsequence(
                        "starting the job on head",
                        "restarting the job with 4 ranks on head,node1",
                        "restarting the job on head");
    }
}
