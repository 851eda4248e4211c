package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.ProcFiles;
import dev.muster.itests.support.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Daemons are started along the tree under every errmgr, outlive each other, and never outlive the head. */
class LeaseTest {
    private static final String[] HOSTS = {"head", "node1", "node2", "node3"};

    /** The head starts node1, which starts node2, which starts node3. */
    private static final String CHAIN = "--mca routed_tree_radix 1 -H node1,node2,node3 ";

    private static final String UNTIL_GO = " sh -c 'echo up; until [ -e go ]; do sleep 0.05; done; hostname'";

    @TempDir
    Path folder;

    @AfterEach
    void nothingIsLeft() {
        Cluster.awaitNothingLeft(HOSTS);
    }

    private Muster head() {
        return Cluster.head().in(folder).env("MUSTER_DVM_DIR", folder.resolve("dvms"));
    }

    private Run startChain(String options) {
        Run job = head().startShell("exec muster run " + CHAIN + options + UNTIL_GO);
        job.awaitLines(3);
        return job;
    }

    private Run.Result letFinish(Run job) {
        head().shell("touch go").success();
        return job.finish();
    }

    private static List<Long> loginsFrom(String host) {
        return Cluster.processes(host).entrySet().stream()
                .filter(process -> process.getValue().startsWith("ssh "))
                .map(Map.Entry::getKey)
                .toList();
    }

    @Test
    void theHeadOfARecoveringJobStartsNoMoreDaemonsThanTheRadix() {
        try (Run job = head().startShell(
                        "exec muster run --max-restarts 1 --mca routed_tree_radix 2 -H node[1-5]:1" + UNTIL_GO)) {
            job.awaitLines(5);
            assertThat(loginsFrom("head")).hasSize(2);
            assertThat(letFinish(job).successLines()).contains("node1", "node5");
        }
    }

    @Test
    void aDvmStartsAlongTheTreeAndKeepsTheDaemonsBelowADrainedOne() {
        head().shell("muster dvm start " + CHAIN).success();
        try {
            assertThat(loginsFrom("head")).hasSize(1);
            long below = Cluster.daemon("node2");
            head().shell("muster dvm drain node1").success();
            Cluster.awaitNothingLeft("node1");
            assertThat(head().shell("muster run --dvm default -H node2:1,node3:1 hostname")
                            .successLines())
                    .containsExactlyInAnyOrder("node2", "node3");
            assertThat(Cluster.daemon("node2")).isEqualTo(below);
        } finally {
            head().shell("muster dvm stop").success();
        }
    }

    @Test
    void aDaemonOutlivesTheLoginThatStartedIt() {
        try (Run job = startChain("")) {
            long login = loginsFrom("node1").getFirst();
            Run.signal("KILL", login);
            ProcFiles.awaitEnd(List.of(Long.toString(login)));
            assertThat(letFinish(job).successLines()).contains("node1", "node2", "node3");
        }
    }

    @Test
    void daemonsOutliveALauncherWhoseHostCrashes() {
        try (Run job = startChain("--mca errmgr continue --mca sensor_heartbeat_timeout 6")) {
            Cluster.control("crash", "node1");
            try {
                Run.await(() -> "the loss in " + job, () -> job.err().contains("goes on without rank 0"));
                Run.Result result = letFinish(job);
                assertThat(result.failure(125))
                        .contains("node1: the daemon was lost")
                        .doesNotContain("node2:", "node3:");
                assertThat(result.lines()).contains("node2", "node3");
            } finally {
                Cluster.control("boot", "node1");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nothingOutlivesAKilledHead(boolean afterALoss) {
        // With no heartbeats, only the broken links can tell the daemons.
        try (Run job = startChain("--mca errmgr continue --mca sensor_heartbeat_timeout 0")) {
            if (afterALoss) {
                Run.signal("KILL", Cluster.daemon("node1"));
                Run.await(() -> "the loss in " + job, () -> job.err().contains("goes on without rank 0"));
            }
            job.signal("KILL");
            Cluster.awaitNothingLeft(HOSTS);
        }
    }

    @Test
    void nothingOutlivesAHeadThatFallsSilent() {
        try (Run job = startChain("--max-restarts 1 --mca sensor_heartbeat_timeout 4")) {
            job.signal("STOP");
            Cluster.awaitNothingLeft("node1", "node2", "node3");
            job.signal("KILL");
        }
    }
}
