package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Run;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs of shell ranks that outlive a failure, on real hosts. RecoveryTest has those with MPI and snapshots. */
class SurvivalTest {
    /** A chain, so that node1 relays all that the others say. */
    private static final String CHAIN = "muster run --mca routed_tree_radix 1 ";

    @TempDir
    Path folder;

    private Run.Result onCluster(String script) {
        return Cluster.head().in(folder).shell(script);
    }

    @Test
    void theOthersLoseNoOutputWhenTheirRelayIsKilled() {
        Run.Result result = onCluster(CHAIN + """
                --mca errmgr continue -H node1,node2,node3 -l sh -c '
                  case $MUSTER_RANK in
                    0) until [ -e half ]; do sleep 0.01; done; kill -9 $PPID;;
                    1) seq 300000;;
                    2) seq 150000; touch half; seq 150001 600000;;
                  esac' >out
                status=$?
                sed -n 's/^.1. //p' out | cmp - <(seq 300000) && sed -n 's/^.2. //p' out | cmp - <(seq 600000) && exit $status
                """);
        assertThat(result.failure(125)).contains("node1: the daemon was lost");
    }

    @Test
    void theStatusTellsOfARankThatTheJobWentOnWithout() {
        Run.Result result = Muster.local().in(folder).shell("""
                muster run --mca errmgr continue -n 2 sh -c '
                  [ $MUSTER_RANK = 0 ] && exit 7
                  until grep -q "goes on without rank 0" err; do sleep 0.01; done; echo survived' 2>err
                """);
        assertThat(result.status()).isEqualTo(7);
        assertThat(result.out()).isEqualTo("survived\n");
    }

    @Test
    void aRankIsRestartedInPlaceThenElsewhereAndAfterItsNodeIsLost() {
        Run.Result result = onCluster(CHAIN + """
                --mca errmgr restart --max-restarts 5 --mca errmgr_restart_in_place 1 --mca errmgr_restart_quick 0 \\
                  -H node1,node2,node3 -n 2 sh -c '
                  echo $MUSTER_RANK $MUSTER_EPOCH $(hostname) >>ran
                  case $MUSTER_RANK$MUSTER_EPOCH in
                    00 | 01) exit 1;;
                    02) kill -9 $PPID; sleep 60;;
                    03) touch finished;;
                    1*) until [ -e finished ]; do sleep 0.01; done;;
                  esac' && sort ran
                """);
        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.out().lines())
                .containsExactly("0 0 node1", "0 1 node1", "0 2 node3", "0 3 node1", "1 0 node2");
        assertThat(result.err().lines()).hasSize(3).allMatch(line -> line.contains("; restarting rank 0 on node"));
    }

    @Test
    void restartsRunOutAndAMissingProgramGetsNone() {
        Muster muster = Muster.local().in(folder);
        Run.Result result = muster.shell("muster run --max-restarts 2 -n 1 sh -c 'echo $MUSTER_EPOCH; exit 9'");
        assertThat(result.status()).isEqualTo(9);
        assertThat(result.out()).isEqualTo("0\n1\n2\n");
        assertThat(muster.shell("muster run --max-restarts 2 -n 1 no-such-program")
                        .failure(127))
                .doesNotContain("restarting");
    }

    @Test
    void aStoppedJobIsNotTakenForLost() {
        assertThat(onCluster("""
                set -m
                muster run --mca sensor_heartbeat_timeout 4 -H node1 sh -c 'touch up; until [ -e go ]; do sleep 0.05; done; echo ran' &
                until [ -e up ]; do sleep 0.05; done
                kill -TSTP $!; set +m; sleep 5; touch go; kill -CONT $!; wait -f $!
                """).out()).endsWith("ran\n");
    }

    @Test
    void psAndAFailureShowARanksRecentPast() {
        assertThat(Muster.local().in(folder).shell("""
            muster run --mca sensor_resusage_interval 0.2 -n 1 sh -c 'echo $MUSTER_JOB >id; until [ -e seen ]; do sleep 0.05; done; exit 3' &
            until [ -s id ] && muster ps $(cat id) | grep -q '% CPU and'; do sleep 0.3; done
            touch seen; wait $!
            """).failure(3))
                .containsPattern("exited with status 3 .*; \\d+% CPU and \\d+ to \\d+ MB over \\d+ s");
    }
}
