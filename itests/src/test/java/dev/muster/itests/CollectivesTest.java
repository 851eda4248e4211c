package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Alone;
import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Mpi;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each collective and each routing tree under real MPI programs, on real hosts. */
class CollectivesTest {
    private static final List<String> GRPCOMMS = List.of("tree", "recdub", "bruck", "ring", "hier");
    private static final String HOSTS = "-H 'node[1-5]' ";
    private static final String VERBOSE = " --mca grpcomm_base_verbose 1 --mca routed_base_verbose 1 ";

    @TempDir
    Path folder;

    static Stream<Arguments> pairs() {
        return GRPCOMMS.stream()
                .flatMap(grpcomm ->
                        Stream.of("tree", "binomial", "direct").map(routed -> Arguments.of(grpcomm, routed)));
    }

    static List<String> grpcomms() {
        return GRPCOMMS;
    }

    /** A radix of 2 gives five hosts relays. */
    private Run start(String options, Mpi mpi) {
        return Cluster.head()
                .in(folder)
                .env("TMPDIR", folder)
                .startShell("exec muster run --mca routed_tree_radix 2 " + Mpi.QUICK + VERBOSE + options + " "
                        + mpi.check());
    }

    private static void assertPassesUsing(Run run, String... components) {
        Run.Result result = run.finish();
        assertThat(result.status()).as(result.toString()).isZero();
        assertThat(result.out()).isEqualTo("ok size=5 nodes=5\n");
        for (int node = 1; node <= Cluster.NODES; node++) {
            for (String component : components) {
                assertThat(result.err().lines())
                        .contains("muster: [node" + node + "] " + component.replace(" ", ": using "));
            }
        }
    }

    private void check(String options, Mpi mpi, String... components) {
        try (Run run = start(options, mpi)) {
            assertPassesUsing(run, components);
        }
    }

    @ParameterizedTest
    @MethodSource("pairs")
    void everyPairRunsOpenMpiAndMpich(String grpcomm, String routed) {
        String options = HOSTS + "--mca grpcomm " + grpcomm + " --mca routed " + routed;
        try (Run openMpi = start(options, Mpi.OMPI5);
                Run mpich = start(options, Mpi.MPICH4)) {
            assertPassesUsing(openMpi, "grpcomm " + grpcomm, "routed " + routed);
            assertPassesUsing(mpich, "grpcomm " + grpcomm, "routed " + routed);
        }
    }

    @ParameterizedTest
    @MethodSource("grpcomms")
    void overStdioTheyFollowTheLaunchTree(String grpcomm) {
        check(
                HOSTS + "--mca oob stdio --mca oob_base_verbose 1 --mca grpcomm " + grpcomm,
                Mpi.MPICH4,
                "grpcomm " + grpcomm,
                "oob stdio");
    }

    @ParameterizedTest
    @ValueSource(strings = {"stdio", "^tcp"})
    void directDeclinesOverStdio(String oob) {
        assertThat(Cluster.head()
                        .run("run", "-H", "node1", "--mca", "oob", oob, "--mca", "routed", "direct", "true")
                        .failure(125))
                .contains("direct: oob stdio reaches only", "--mca oob tcp");
    }

    @Test
    void twoConnectionsForEachDaemonAreEnough() {
        try (Run run =
                start(HOSTS + "--mca grpcomm bruck --mca oob_tcp_peer_limit 2 --mca oob_base_verbose 2", Mpi.MPICH4)) {
            assertPassesUsing(run, "grpcomm bruck");
            assertThat(run.err()).contains("by agreement");
        }
    }

    @Test
    void withStaticPortsPeersAreReachedByName() {
        try (Run run = start(
                HOSTS + "--mca grpcomm bruck --mca oob_tcp_static_ports 20000 --mca oob_base_verbose 1", Mpi.MPICH4)) {
            assertPassesUsing(run, "grpcomm bruck");
            assertThat(run.err().lines().filter(line -> line.contains("listening at")))
                    .hasSize(6)
                    .allMatch(line -> line.endsWith(":20000"));
        }
    }

    @Test
    void aStaticPortThatAnotherRunHoldsIsRefused() {
        String job = "exec muster run -H node1 --mca oob_tcp_static_ports 20001 sh -c 'echo up; exec sleep 600'";
        try (Run first = Cluster.head().startShell(job)) {
            first.awaitLines(1);
            assertThat(Cluster.on("node2").shell(job).failure(125))
                    .contains("node1 cannot listen", "oob_tcp_static_ports 20001", "two runs");
        }
        Cluster.awaitNothingLeft("node1");
    }

    @Test
    void hierTakesItsRacksFromTheHostfile() throws IOException {
        Files.writeString(folder.resolve("racks"), """
                node1 slots=1 group=a
                node2 slots=1 group=b
                node3 slots=1 group=a
                node4 slots=1 group=b
                node5 slots=1 group=c
                """);
        check("--hostfile racks --mca grpcomm hier", Mpi.MPICH4, "grpcomm hier");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 512})
    void aSignalAndPsReachTheHostsBelowAStoppedRelay(int peerLimit) {
        Muster muster = Cluster.head().in(folder);
        Cluster.awaitNothingLeft("node1");
        try (Run run = muster.startShell("exec muster run -H node1,node2,node3 --mca routed_tree_radix 1"
                + " --mca sensor_heartbeat_timeout 0 --mca oob_tcp_peer_limit " + peerLimit + " sh -c '"
                + "trap \"echo once >>$(hostname)\" USR1; echo $MUSTER_JOB; until [ -e end ]; do sleep 0.1; done'")) {
            String job = run.awaitLines(3).getFirst();
            long relay = Cluster.daemon("node1");
            Run.signal("STOP", relay);
            try {
                run.signal("USR1");
                Run.await(() -> "the signal below the relay", () -> signalled("node2") && signalled("node3"));
                assertThat(muster.run("ps", job).success())
                        .containsPattern("\n1 +node2 +\\d+ +running")
                        .containsPattern("\n2 +node3 +\\d+ +running")
                        .contains("unreachable");
            } finally {
                Run.signal("CONT", relay);
            }
            Run.await(() -> "the signal at the relay", () -> signalled("node1"));
            muster.shell("touch end").success();
            assertThat(run.finish().status()).as(run.toString()).isZero();
        }
        for (String host : List.of("node1", "node2", "node3")) {
            assertThat(folder.resolve(host)).hasContent("once");
        }
    }

    private boolean signalled(String host) {
        return Files.exists(folder.resolve(host));
    }

    /** On a cluster of its own. All the daemons share this machine's cores, so their deadlines are longer. */
    @Test
    @Alone
    void theDefaultRunsOnSixtyFourHosts() {
        Needs.root();
        Needs.file("/usr/sbin/sshd");
        String program = Mpi.MPICH4.check();
        String tool = Muster.ROOT + "/itests/tools/testcluster";
        Muster outside = Muster.local()
                .env("TESTCLUSTER", "wide" + ProcessHandle.current().pid());
        try {
            outside.under(tool, "up", "64").shell("").success();
            assertThat(outside.in(folder)
                            .under(tool, "run", "head")
                            .shell(
                                    "muster run -H 'node[1-64]' --mca plm_base_timeout 200 --mca sensor_heartbeat_timeout 100"
                                            + " --mca pmi_base_fence_warning 0 " + Mpi.QUICK + " " + program)
                            .success())
                    .isEqualTo("ok size=64 nodes=64\n");
        } finally {
            outside.under(tool, "down").shell("").success();
        }
    }
}
