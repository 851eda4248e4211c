package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.Run;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real PyTorch, Accelerate and JAX under {@code --env-for}, on CPUs. */
class TrainingTest {
    @TempDir
    Path folder;

    private Muster on(String host) {
        return Cluster.on(host)
                .in(Muster.ROOT.resolve("itests/programs"))
                .env("PYTHON", Needs.peer("ml/bin/python"))
                .env("TORCHRUN", Needs.peer("ml/bin/torchrun"))
                .env("TMPDIR", folder)
                .env("HF_HUB_OFFLINE", 1)
                .env("JAX_PLATFORMS", "cpu");
    }

    /** Returns the program's own line. The libraries print others. */
    private static String resultOf(Run.Result run) {
        assertThat(run.status()).as(run.toString()).isZero();
        return run.lines().stream()
                .filter(line -> line.startsWith("ok "))
                .findFirst()
                .orElseThrow(() -> new AssertionError(run.toString()));
    }

    @Test
    void ddpOnOneHostEndsAsUnderTorchrun() {
        String expected = resultOf(on("head").shell("$TORCHRUN --nproc-per-node 2 ddp.py gloo"));
        assertThat(resultOf(on("head")
                        .shell("muster run --env-for torch --oversubscribe --bind-to none -n 2 $PYTHON ddp.py gloo")))
                .startsWith("ok size=2")
                .isEqualTo(expected);
    }

    @Test
    void ddpOnSeveralHostsEndsAsUnderTorchrunEvenWhereANameDoesNotResolve() {
        String torchrun = "OMP_NUM_THREADS=1 $TORCHRUN --nnodes 2 --master-addr node1 --node-rank ";
        String expected;
        try (Run second = on("node2").startShell(torchrun + "1 ddp.py gloo")) {
            expected = resultOf(on("node1").shell(torchrun + "0 ddp.py gloo"));
            assertThat(second.finish().status()).isZero();
        }
        on("node1").shell("hostname unlisted").success();
        try {
            assertThat(
                            resultOf(
                                    on("head")
                                            .shell(
                                                    "OMP_NUM_THREADS=1 muster run --env-for torch -H node1:1,node2:1 $PYTHON ddp.py gloo")))
                    .startsWith("ok size=2")
                    .isEqualTo(expected);
        } finally {
            on("node1").shell("hostname node1").success();
        }
    }

    @Test
    void accelerateOnSeveralHostsEndsAsUnderTorchrun() {
        String expected = resultOf(on("head").shell("$TORCHRUN --nproc-per-node 2 accelerate_train.py"));
        assertThat(resultOf(
                        on("head").shell("muster run --env-for torch -H node1:1,node2:1 $PYTHON accelerate_train.py")))
                .startsWith("ok size=2 batches=4")
                .isEqualTo(expected);
    }

    @Test
    void jaxSumsAcrossHosts() {
        assertThat(resultOf(on("head").shell("muster run --env-for jax -H node1:1,node2:1 $PYTHON jax_sum.py")))
                .isEqualTo("ok size=2 sum=3");
    }

    @ParameterizedTest
    @CsvSource({"'-H node1:1,node2:1,node3:1 --max-restarts 1', 2", "'-H node1:1,node2:1 --min-ranks 1', 1"})
    void trainingGoesOnFromItsOwnCheckpointWhenTheHostOfRankZeroCrashes(String options, int ranksLeft) {
        try (Run job = on("head")
                .startShell("muster run --env-for torch --mca sensor_heartbeat_timeout 4 -n 2 " + options
                        + " $PYTHON checkpointed_training.py $TMPDIR/state")) {
            Run.await(
                    job::toString,
                    () -> job.out().lines().filter("half way"::equals).count() == 2);
            Cluster.control("crash", "node1");
            try {
                Run.Result result = job.finish();
                assertThat(result.status()).as(result.toString()).isZero();
                assertThat(result.lines()).contains("size=" + ranksLeft + " from=5 right=True");
            } finally {
                Cluster.control("boot", "node1");
            }
        }
    }
}
