package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.JavaRanks;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How Java ranks find each other, and hear of losses, under each way of starting them. */
class JavaStartupTest {
    private static final String DESCRIBED =
            "export MUSTER_ESS_JOB=j MUSTER_ESS_SECRET=0123456789abcdef MUSTER_ESS_PORTS=21000 ";
    private static final String PROBE = """
            import dev.muster.client.*;
            public class Probe {
                public static void main(String[] how) throws Exception {
                    try (Job job = Muster.join()) {
                        job.barrier();
                        if (job.rank() == 1) {
                            switch (how[0]) {
                                case "abort" -> job.abort(42, "no luck");
                                case "exit" -> System.exit(0);
                                default -> {}
                            }
                        }
                        System.out.println("waiting");
                        try {
                            job.receive(1 - job.rank(), 0);
                        } catch (MusterException e) {
                            java.nio.file.Files.writeString(java.nio.file.Path.of(how[0] + job.rank()), e.getMessage());
                        }
                    }
                }
            }
            """;

    @TempDir
    static Path folder;

    @BeforeAll
    static void compile() throws IOException {
        Files.writeString(folder.resolve("Probe.java"), PROBE);
        JavaRanks.compile(folder, folder.resolve("Probe.java"));
    }

    private static Muster head() {
        return JavaRanks.in(Cluster.head(), folder);
    }

    @ParameterizedTest
    @ValueSource(strings = {"--map-by slot --mca oob_tcp_static_ports 21100", "--map-by node --mca oob stdio"})
    void theRingRunsUnderDaemons(String options) throws IOException {
        Path tooLongForASocket = Files.createDirectories(folder.resolve("t".repeat(110)));
        assertThat(head().env("TMPDIR", tooLongForASocket)
                        .shell("muster run -H head:2,node1:1 " + options + " $JAVA Ring")
                        .success())
                .startsWith("ring of 3 ranks on 2 nodes");
    }

    @ParameterizedTest
    @CsvSource({"slot, 2:node2 1:node1 0:node1", "node, 2:node1 1:node2 0:node1"})
    void theRingRunsFromAShellLoopInReverseOrder(String mapping, String places) {
        String script = """
                for place in %s; do
                  ssh -n ${place#*:} "%s MUSTER_ESS_SIZE=3 MUSTER_ESS_NODES=node1,node2 MUSTER_ESS_PPN=2,1 \
                    MUSTER_ESS_MAP_BY=%s MUSTER_ESS_RANK=${place%%:*}; $JAVA Ring" &
                  pids="$pids $!"; sleep 0.5
                done
                for pid in $pids; do wait $pid || exit; done
                """.formatted(places, DESCRIBED, mapping);
        assertThat(head().shell(script).success()).startsWith("ring of 3 ranks on 2 nodes");
    }

    @Test
    void theRunsChoiceOfEssReachesItsRanks() {
        Run.Result result = head().shell("muster run -H head:1 --mca ess slurm $JAVA Ring");
        assertThat(result.status()).as(result.toString()).isOne();
        assertThat(result.err()).contains("no ess component can be used", "slurm: ");
    }

    @Test
    void abortGivesTheStatus() {
        assertThat(head().shell("muster run -H head:2 $JAVA Probe abort").failure(42))
                .contains("rank 1 on head called Job.abort with code 42: no luck");
    }

    @Test
    void anExitWithoutClosingFailsTheJob() {
        assertThat(head().shell("muster run -H head:2 $JAVA Probe exit").failure(125))
                .contains("rank 1 on head exited without calling Job.close", "System.exit");
    }

    @Test
    void aRankThatNeverJoinsFailsTheJob() {
        assertThat(head().shell("muster run -H head:2 -n 1 $JAVA Ring : -n 1 true")
                        .failure(125))
                .contains("rank 1 on head exited without joining");
    }

    @Test
    void aLostPeerIsNamed() {
        head().shell(DESCRIBED + "MUSTER_ESS_SIZE=2 MUSTER_ESS_NODES=localhost MUSTER_ESS_PPN=2;"
                + " for r in 0 1; do MUSTER_ESS_RANK=$r $JAVA Probe exit & done; wait");
        assertThat(Run.read(folder.resolve("exit0"))).contains("rank 1 on localhost");
    }

    @Test
    void aLostDaemonIsNamed() {
        // With -Xrs and SIGTERM ignored, the rank has its grace period in which to tell.
        try (Run run = head().startShell("muster run -H node1:2 sh -c 'trap \"\" TERM; exec $JAVA -Xrs Probe lost'")) {
            run.awaitLines(2);
            Run.signal("KILL", Cluster.daemon("node1"));
            assertThat(run.finish().failure(125)).contains("node1");
        }
        Cluster.awaitNothingLeft("node1");
        assertThat(Stream.of("lost0", "lost1").map(name -> Run.read(folder.resolve(name))))
                .contains("lost the daemon on node1");
    }
}
