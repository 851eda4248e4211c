package dev.muster.itests;

import static dev.muster.itests.support.Cluster.head;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Run;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What ranks learn of their nodes and of rank 0, and the report of the first failure. Shells stand in for the libraries. */
class EnvForTest {
    @Test
    void ranksMeetAtAnAddressThatAllReachAndAtANewPortAfterARestart(@TempDir Path folder) {
        List<String> hosts = List.of("node1", "node2");
        // As with Docker's bridge, each host has the same address once more.
        hosts.forEach(host -> Cluster.on(host)
                .shell("ip link add docker0 up type bridge && ip address add 198.51.100.1/24 dev docker0")
                .success());
        try {
            Run.Result result = head().in(folder)
                    .env("SCRIPT", """
                            echo $TORCHELASTIC_RESTART_COUNT/$TORCHELASTIC_MAX_RESTARTS $RANK $GROUP_RANK \
                              $MUSTER_NODE_ID/$MUSTER_NODE_COUNT $MUSTER_RANK0_HOST $MASTER_ADDR ${JAX_COORDINATOR_ADDRESS%:*} $MASTER_PORT
                            touch ran$RANK
                            until [ -e ran0 ] && [ -e ran1 ]; do sleep 0.05; done
                            [ $MUSTER_EPOCH = 1 ]
                            """)
                    .shell(
                            "printf 'rank 0=node2 slot=0\\nrank 1=node1 slot=0\\n' >ranks; muster run --env-for torch,jax"
                                    + " --max-restarts 2 -H node1,node2 --rankfile ranks sh -c \"$SCRIPT\"");
            assertThat(result.status()).as(result.toString()).isZero();
            List<String> lines = result.lines().stream().sorted().toList();
            assertThat(lines)
                    .map(line -> line.substring(0, line.lastIndexOf(' ')))
                    .containsExactly(
                            "0/2 0 0 0/2 node2 192.0.2.2 192.0.2.2",
                            "0/2 1 1 1/2 node2 192.0.2.2 192.0.2.2",
                            "1/2 0 0 0/2 node2 192.0.2.2 192.0.2.2",
                            "1/2 1 1 1/2 node2 192.0.2.2 192.0.2.2");
            List<String> ports = lines.stream()
                    .map(line -> line.substring(line.lastIndexOf(' ')))
                    .toList();
            assertThat(ports.get(0)).isEqualTo(ports.get(1)).isNotEqualTo(ports.get(2));
            assertThat(ports.get(2)).isEqualTo(ports.get(3));
        } finally {
            hosts.forEach(host -> Cluster.on(host).shell("ip link del docker0").success());
        }
    }

    @Test
    void aGivenPortServesAgainAfterARestart() {
        assertThat(head().shell("muster run -H node1:1,node2:1 --max-restarts 1 --mca hook_torch_port 29618"
                                + " sh -c '[ $MUSTER_EPOCH = 1 ] && echo $MASTER_PORT'")
                        .lines())
                .containsExactly("29618", "29618");
    }

    @Test
    void otherHostsAreNotToldThatRankZeroIsOnLocalhost() {
        assertThat(head().shell("muster run -H localhost:1,node1:1 printenv MUSTER_RANK0_HOST")
                        .successLines())
                .containsExactly("head", "head");
    }

    @Test
    void whatCannotWorkIsRefusedBeforeAnyRankStarts() {
        assertThat(head().shell("muster run --env-for keras echo ran").failure(125))
                .contains("'keras'", "torch or jax");
        assertThat(head().shell("muster map --env-for keras").failure(125)).contains("'keras'");
        assertThat(head().shell("muster map --env-for script").failure(125)).contains("no library's hook");
        Run.Result alone =
                head().shell("muster run --env-for torch --mca errmgr restart --oversubscribe -n 2 echo ran");
        assertThat(alone.failure(125)).contains("--mca errmgr autor");
        assertThat(alone.out()).isEmpty();
    }

    @Test
    void theReportEndsWithTheLastLinesOfTheRankThatFailedFirst(@TempDir Path folder) {
        // Rank 0 is still on its way out when Muster ends it.
        String script = """
                if [ $MUSTER_RANK = 0 ]; then printf '%s\\n' "$OTHER" >&2; touch ready; exec sleep 600; fi
                until [ -e ready ]; do sleep 0.05; done
                seq 5000 >&2; echo "${LAST:-the cause}" >&2; exit 3
                """;
        Muster muster = Muster.local().in(folder).env("SCRIPT", script);
        String run = "rm -f ready; muster run --oversubscribe -n 2 --output-filename out sh -c \"$SCRIPT\"";
        assertThat(muster.env("OTHER", "  File \"train.py\", line 7").shell(run).failure(3))
                .containsPattern("rank 1 on .* failed first. Its last lines were:\nmuster:   4982\n")
                .endsWith("muster:   5000\nmuster:   the cause\n");
        assertThat(muster.env("OTHER", "all is well").shell(run).failure(3)).hasLineCount(1);
        Muster overtaken = muster.env("OTHER", "  File \"train.py\", line 7");
        assertThat(overtaken
                        .env("LAST", "RuntimeError: [gloo/transport/tcp/pair.cc:547] Connection closed by peer")
                        .shell(run)
                        .failure(3))
                .containsPattern("rank 0 on .* failed first")
                .endsWith("line 7\n");
        assertThat(overtaken
                        .env("LAST", "ConnectionResetError: Connection reset by peer")
                        .shell(run)
                        .failure(3))
                .containsPattern("rank 1 on .* failed first");
    }

    @Test
    void theErrorOfTheOnlyFailedRankIsShownThoughItsStreamIsRoutedAway() {
        assertThat(Muster.local()
                        .shell("muster run -n 1 --route-output stderr=none sh -c 'echo the cause >&2; exit 3'")
                        .failure(3))
                .endsWith("muster:   the cause\n");
    }
}
