package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.JavaRanks;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What real clients are told when a rank dies and the job goes on. */
class LostRanksTest {
    private static final String PROGRAM = """
            import dev.muster.client.*;
            import java.lang.foreign.MemorySegment;

            public class Survivor {
                public static void main(String[] arguments) throws Exception {
                    Snapshots snapshots = Muster.snapshots();
                    long[] sum = {0};
                    snapshots.register("sum", MemorySegment.ofArray(sum));
                    boolean restored = snapshots.restore().isPresent();
                    try (Job job = Muster.join()) {
                        if (restored) {
                            System.out.println("restored " + sum[0]);
                            return;
                        }
                        job.barrier();
                        if (snapshots.canSave()) {
                            sum[0] = 100 + job.rank();
                            System.out.println(System.getenv("MUSTER_JOB"));
                            while (!snapshots.requested()) Thread.sleep(10);
                            snapshots.save(1);
                            Thread.currentThread().join();
                        }
                        job.barrier();
                        if (job.rank() == 1) {
                            job.receive(0, 0);
                            job.receive(2, 0);
                            Runtime.getRuntime().halt(7);
                        }
                        job.sendAsync(1, 0, new byte[0]);
                        try {
                            job.barrier();
                        } catch (RankGoneException e) {
                            job.barrier(java.util.List.of(0, 2));
                            System.out.println("went on without " + e.rank());
                        }
                    }
                }
            }
            """;

    @TempDir
    static Path folder;

    @BeforeAll
    static void compile() throws IOException {
        JavaRanks.compile(folder, Files.writeString(folder.resolve("Survivor.java"), PROGRAM));
    }

    private static Muster head() {
        return JavaRanks.in(Cluster.head(), folder);
    }

    @ParameterizedTest
    @ValueSource(strings = {"early", "late"})
    void pmixFencesFailOnlyIfTheyNeedTheRank(String when) {
        head().shell("rm -f fencing; " + Needs.file("/usr/bin/gcc") + " -o loss " + Muster.ROOT
                        + "/itests/programs/pmix_loss.c $(pkg-config --cflags --libs pmix)")
                .success();
        Run.Result result = head().shell("muster run -n 4 -H head:2,node1:2 --mca errmgr continue ./loss " + when);
        assertThat(result.status()).as(result.toString()).isEqualTo(137);
        assertThat(result.err()).contains("rank 1");
        assertThat(result.lines())
                .hasSize(3)
                .containsOnly("waiting: X, later: X, others: SUCCESS, listed: X"
                        .replace("X", "PROC TERMINATED WITHOUT SYNC"));
    }

    @Test
    void javaRanksGoOn() {
        Run.Result result = head().shell("muster run -n 3 --mca errmgr continue $JAVA Survivor");
        assertThat(result.status()).as(result.toString()).isEqualTo(7);
        assertThat(result.lines()).containsExactly("went on without 1", "went on without 1");
    }

    @Test
    void javaRanksSaveWhenAskedAndGetTheirRegionsBack() {
        try (Run job = head().startShell("exec muster run -n 2 --snapshot-dir snapshots $JAVA Survivor")) {
            String id = job.awaitLines(2).getFirst();
            assertThat(head().run("checkpoint", id, "--stop").lines()).containsExactly("1");
            assertThat(job.finish().err()).doesNotContain("WARNING");
        }
        assertThat(head().run("restart", "snapshots").lines())
                .containsExactlyInAnyOrder("restored 100", "restored 101");
    }
}
