package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Alone;
import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Mpi;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.Run;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Launches where logins and networks are awkward. Firewalls are set inside the test hosts alone. */
class NetworkTest {
    private static final String CHAIN = "-H node1,node2,node3 --mca routed_tree_radix 1 ";
    private static final String LOGIN_REMEDY = "log in there";
    private static final String WHO_LOGGED_IN =
            "sh -c 'echo $(hostname) $(tr \"\\0\" \"\\n\" </proc/$PPID/environ | grep ^SSH_CLIENT | cut -d\" \" -f1)'";

    private final Deque<Runnable> undo = new ArrayDeque<>();

    @TempDir
    Path folder;

    @AfterEach
    void undoAndFindNothingLeft() {
        undo.forEach(Runnable::run);
        Cluster.awaitNothingLeft("head", "node1", "node2", "node3");
    }

    private Muster head() {
        return Cluster.head().in(folder);
    }

    private Run.Result run(String arguments) {
        return head().shell("muster run " + arguments);
    }

    private void change(String host, String script, String reverse) {
        Cluster.on(host).shell(script).success();
        undo.push(() -> Cluster.on(host).shell(reverse).success());
    }

    private void firewall(String rule, String... hosts) {
        Needs.file("/usr/sbin/nft");
        for (String host : hosts) {
            change(
                    host,
                    "nft 'add table inet test; add chain inet test in { type filter hook input priority 0; }; add rule inet test in "
                            + rule + "'",
                    "nft delete table inet test");
        }
    }

    private void letOnlySshThrough(String verdict) {
        firewall("iifname eth0 tcp flags == syn tcp dport != 22 " + verdict, "head", "node1", "node2", "node3");
    }

    private void letOnlyTheHeadLogIn(String verdict) {
        firewall("ip saddr != 192.0.2.254 tcp dport 22 " + verdict, "node1", "node2", "node3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "stdio"})
    void aBannerABarePathAndAnOddInstallationPathDoNoHarm(String oob) {
        String profile = "/run/testcluster/$TESTCLUSTER/home/.bashrc";
        change(
                "head",
                "echo 'printf \"Welcome\\nno newline\"; printf warning >&2; PATH=/nowhere' >" + profile,
                "rm " + profile);
        assertThat(head().shell("ssh node1 'echo $PATH'").out()).isEqualTo("Welcome\nno newline/nowhere\n");
        assertThat(head().copiedTo(folder.resolve("it's here"))
                        .shell("muster run -H node1,node2 --mca routed_tree_radix 1 --mca oob " + oob + " hostname")
                        .successLines())
                .containsExactlyInAnyOrder("node1", "node2");
    }

    @Test
    void anUnknownHostKeyIsNeverAskedAboutAndCheckingStaysAsSet() {
        String unknown =
                "muster run -H node1 --mca plm_ssh_args '-o GlobalKnownHostsFile=/dev/null -o UserKnownHostsFile=known";
        Muster asked = head().env("SSH_ASKPASS", folder + "/ask").env("SSH_ASKPASS_REQUIRE", "force");
        asked.shell("printf '#!/bin/sh\\ntouch asked; echo yes' >ask; chmod +x ask")
                .success();
        assertThat(asked.shell(unknown + "' hostname").failure(125))
                .contains("node1: cannot start", "The command was: ssh", "Host key verification failed", LOGIN_REMEDY);
        assertThat(folder.toFile().list()).containsExactly("ask");
        assertThat(asked.shell(unknown + " -o StrictHostKeyChecking=accept-new' hostname")
                        .success())
                .isEqualTo("node1\n");
    }

    @Test
    void aBridgeOfTheSameAddressAndPortOnEachHostIsSeenThrough() {
        for (String host : List.of("head", "node1", "node2", "node3")) {
            change(
                    host,
                    "ip link add docker0 up type veth peer inner; ip link set inner up; ip addr add 198.51.100.1/24 dev docker0",
                    "ip link del docker0");
        }
        Run.Result result = run(CHAIN + "--mca oob_tcp_port_range 20000-20000 --mca oob_base_verbose 1 hostname");
        assertThat(result.lines()).containsExactlyInAnyOrder("node1", "node2", "node3");
        assertThat(result.err()).contains("198.51.100.1:20000", "192.0.2.3:20000");
        for (String choice : List.of("eth0", "192.0.2.0/24")) {
            result = run("-H node1 --mca oob_base_verbose 1 --mca oob_tcp_if_include " + choice + " hostname");
            assertThat(result.out()).isEqualTo("node1\n");
            assertThat(result.err()).contains("192.0.2.1:").doesNotContain("198.51.100.1");
        }
    }

    @ParameterizedTest
    @CsvSource({"reject with tcp reset, tcp, 60", "drop, stdio, 16"})
    void theHeadStartsNodesThatCannotLogInToEachOther(String verdict, String oob, int seconds) {
        letOnlyTheHeadLogIn(verdict);
        assertThat(run(CHAIN + "--mca oob " + oob + " --mca plm_base_timeout " + seconds + " " + WHO_LOGGED_IN)
                        .successLines())
                .containsExactlyInAnyOrder(
                        "node1 SSH_CLIENT=192.0.2.254", "node2 SSH_CLIENT=192.0.2.254", "node3 SSH_CLIENT=192.0.2.254");
    }

    @ParameterizedTest
    @CsvSource({
        "reject with tcp reset, oob_tcp_connect_timeout 9",
        "drop, oob_tcp_connect_timeout 0.5",
        "drop, plm_base_timeout 10"
    })
    void blockedTcpNamesTheAddressThePortAndTheRemedy(String verdict, String limit) {
        letOnlySshThrough(verdict);
        assertThat(run("-H node1 --mca oob_tcp_port_range 20000-20000 --mca " + limit + " hostname")
                        .failure(125))
                .contains("node1: ", "192.0.2.254:20000", "--mca oob stdio")
                .doesNotContain(LOGIN_REMEDY);
    }

    @Test
    void tcpThatIsBlockedOnlyBetweenNodesHasTheSameRemedy() {
        firewall("iifname eth0 ip saddr != 192.0.2.254 tcp flags == syn reject with tcp reset", "node1", "node2");
        assertThat(run("-H node1,node2 --mca routed_tree_radix 1 --mca oob_tcp_port_range 20000-20000 hostname")
                        .failure(125))
                .contains("192.0.2.2:20000", "--mca oob stdio");
    }

    @Test
    void bigStreamsPassBothWaysInsideSsh() {
        letOnlySshThrough("drop");
        assertThat(head().shell("head -c 32M /dev/urandom >in; muster run --mca oob stdio --stdin 2 " + CHAIN
                                + "cat <in >out && cmp in out")
                        .success())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"OMPI5, false", "MPICH4, true"})
    void mpiRunsOverStdioInADeepTreeAndAfterTheHeadSteppedIn(Mpi mpi, boolean headStepsIn) {
        if (headStepsIn) {
            letOnlyTheHeadLogIn("reject with tcp reset");
        }
        assertThat(run("--mca oob stdio " + CHAIN + Mpi.QUICK + " " + mpi.check())
                        .success())
                .isEqualTo("ok size=3 nodes=3\n");
    }

    @Test
    @Alone
    void silentHostsShareOneDeadline() {
        firewall("tcp dport 22 drop", "node1", "node2", "node3");
        // The report comes within a second of the first failure, so hosts that were tried in turn would be missing.
        assertThat(run("-H node1,node2,node3 --mca plm_base_timeout 1.5 hostname")
                        .failure(125))
                .contains("node[1-3]: cannot start", "The command was: ssh", "plm_base_timeout");
    }

    @Test
    void aDaemonOfAnotherVersionIsRefusedByName() {
        // Each host has a /mnt of its own.
        for (String host : List.of("head", "node1")) {
            change(host, "cp -a '" + Muster.HOME + "' /mnt/muster", "rm -r /mnt/muster");
        }
        Cluster.on("node1")
                .shell("sed -i 's/^Muster-Version: [0-9.]*/Muster-Version: 0.0.7/' /mnt/muster/lib/bundles.index")
                .success();
        assertThat(head().at(Path.of("/mnt/muster"))
                        .run("run", "-H", "node1", "hostname")
                        .failure(125))
                .contains("node1: ", "has Muster 0.0.7", "Install the same version")
                .doesNotContain(LOGIN_REMEDY);
    }

    @Test
    void ctrlCEndsALaunchThatHangs() {
        firewall("tcp dport 22 drop", "node2");
        try (Run run = head().startShell("exec muster run --mca plm_base_timeout 0 " + CHAIN + "hostname")) {
            Run.await(
                    () -> "a login from node1",
                    () -> Cluster.processes("node1").toString().contains("BatchMode=yes node2"));
            run.signal("INT");
            assertThat(run.finish().failure(130)).contains("SIGINT");
            assertThat(run.out()).isEmpty();
            Cluster.awaitNothingLeft("head", "node1");
        }
    }

    @ParameterizedTest
    @CsvSource({"tcp, false", "stdio, false", "tcp, true", "stdio, true"})
    void aDaemonLostInTheMiddleOfTheTreeIsNamedOnce(String oob, boolean hostCrashes) {
        String limit = hostCrashes ? " --mca sensor_heartbeat_timeout 6 " : " ";
        try (Run run = head().env("TMPDIR", folder)
                .startShell("exec muster run --mca oob " + oob + limit + CHAIN
                        + "sh -c 'while hostname; do sleep 0.2; done'")) {
            Run.await(run::toString, () -> run.out().lines().distinct().count() == 3 || !run.isAlive());
            if (hostCrashes) {
                undo.push(() -> Cluster.control("boot", "node2"));
                Cluster.control("crash", "node2");
            } else {
                Run.signal("KILL", Cluster.daemon("node2"));
            }
            assertThat(run.finish().failure(125))
                    .startsWith("muster: node2: the daemon was lost\n")
                    .containsOnlyOnce("was lost")
                    .doesNotContain("node3");
            // The ssh server keeps its session until it learns that the other host is gone.
            Run.await(
                    () -> "an end to " + Cluster.processes("node3"),
                    () -> Cluster.processes("node3").values().stream().allMatch(command -> command.startsWith("sshd")));
        }
    }
}
