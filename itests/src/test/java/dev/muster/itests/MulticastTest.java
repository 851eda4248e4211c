package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Channels between Java ranks. All multicast stays inside the test cluster. */
class MulticastTest {
    private static final List<String> HOSTS = List.of("node1", "node2", "node3");
    private static final String ACROSS = "muster run --host node1:2,node2:1,node3:2 -n 5 ";
    private static final String JAR = Muster.HOME + "/share/muster/muster-client.jar";

    @TempDir
    static Path classes;

    @BeforeAll
    static void compile() {
        String source = Muster.ROOT + "/itests/programs/MulticastCheck.java";
        assertThat(ToolProvider.findFirst("javac")
                        .orElseThrow()
                        .run(System.out, System.err, "-cp", JAR, "-d", classes.toString(), source))
                .isZero();
    }

    @Test
    void udpDeliversEverythingThoughATenthIsDropped() {
        dropping("numgen random mod 10 0", () -> {
            assertThat(Cluster.head()
                            .shell(ACROSS + "--mca rmcast udp " + check("stream 10000"))
                            .successLines())
                    .containsExactlyInAnyOrder("rank 1 got 10000", "rank 2 got 10000", "rank 3 got 10000");
            HOSTS.forEach(
                    host -> assertThat(dropped(host)).as("dropped on " + host).isGreaterThan(500));
        });
    }

    @Test
    void udpSaysSoWhereMulticastDoesNotArrive() {
        dropping("", () -> {
            Run.Result result = Cluster.head()
                    .shell("muster run --host node1:2,node2:1 -n 3 --mca rmcast udp --mca rmcast_udp_timeout 1 "
                            + check("stream 1"));
            assertThat(result.status()).isOne();
            assertThat(result.err())
                    .contains("no multicast arrives from rank 2 on node2 to rank 1", "--mca rmcast tree");
        });
    }

    @Test
    void treeIsTheDefaultAndNeedsNoUdp() {
        dropping("", () -> {
            assertThat(Cluster.head()
                            .shell(ACROSS + "--mca routed binomial " + check("stream 10000"))
                            .successLines())
                    .containsExactlyInAnyOrder("rank 1 got 10000", "rank 2 got 10000", "rank 3 got 10000");
            HOSTS.forEach(host -> assertThat(dropped(host)).isZero());
        });
    }

    @Test
    void eachProgramsOutputIsTheNextOnesInput() {
        String programs = "-n 2 " + check("chain 0") + " : -n 2 " + check("chain 2") + " : -n 1 " + check("chain 2");
        assertThat(Cluster.head().shell("muster run --host head:5 " + programs).successLines())
                .containsExactlyInAnyOrder(
                        "0: 1000>1001 []",
                        "1: 1000>1001 []",
                        "2: 1001>1002 [0[], 1[]]",
                        "3: 1001>1002 [0[], 1[]]",
                        "4: 1002>1003 [2[0[], 1[]], 3[0[], 1[]]]");
    }

    @Test
    void parametersTurnTheChainRound() {
        String options = "--host head:2 --mca rmcast udp --mca rmcast_base_input 7,8 --mca rmcast_base_output 9,7 ";
        assertThat(Cluster.head()
                        .shell("muster run " + options + "-n 1 " + check("chain 1") + " : -n 1 " + check("chain 0"))
                        .successLines())
                .containsExactlyInAnyOrder("0: 7>9 [1[]]", "1: 8>7 []");
    }

    private static String check(String arguments) {
        return System.getProperty("java.home")
                + "/bin/java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -cp " + JAR + ":" + classes
                + " MulticastCheck " + arguments;
    }

    /** Runs the test while the hosts drop the incoming UDP that meets the condition. */
    private static void dropping(String condition, Runnable test) {
        Needs.file("/usr/sbin/nft");
        try {
            for (String host : HOSTS) {
                nft(
                        host,
                        "add table ip lossy; add chain ip lossy in { type filter hook input priority 0; };"
                                + " add rule ip lossy in meta l4proto udp " + condition + " counter drop");
            }
            test.run();
        } finally {
            HOSTS.forEach(host -> nft(host, "add table ip lossy; delete table ip lossy"));
        }
    }

    private static long dropped(String host) {
        Matcher counter = Pattern.compile("counter packets (\\d+)").matcher(nft(host, "list table ip lossy"));
        assertThat(counter.find()).isTrue();
        return Long.parseLong(counter.group(1));
    }

    private static String nft(String host, String commands) {
        return Cluster.on(host).shell("nft '" + commands + "'").success();
    }
}
