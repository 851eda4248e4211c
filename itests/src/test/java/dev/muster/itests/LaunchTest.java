package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.ProcFiles;
import dev.muster.itests.support.Run;
import dev.muster.itests.support.Site;
import dev.muster.itests.support.SlurmCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Ordinary programs, on this machine and over ssh. */
class LaunchTest {
    @TempDir
    Path folder;

    @Test
    void ranksLearnWhoTheyAre() {
        String names = "$MUSTER_RANK $MUSTER_SIZE $MUSTER_LOCAL_RANK $MUSTER_LOCAL_SIZE $MUSTER_APPNUM $MUSTER_EPOCH"
                + " $OMPI_COMM_WORLD_RANK $OMPI_COMM_WORLD_SIZE $OMPI_COMM_WORLD_LOCAL_RANK $OMPI_COMM_WORLD_LOCAL_SIZE"
                + " $OMPI_COMM_WORLD_NODE_RANK $PMI_RANK $PMI_SIZE";
        String program = "sh -c 'echo $(hostname) " + names + "'";
        assertThat(Site.REMOTE
                        .muster(folder)
                        .shell("$RUN -n 2 " + program + " : -n 1 " + program)
                        .successLines())
                .containsExactlyInAnyOrder(
                        "node1 0 3 0 2 0 0 0 3 0 2 0 0 3",
                        "node2 1 3 0 1 0 0 1 3 0 1 0 1 3",
                        "node1 2 3 1 2 1 0 2 3 1 2 1 2 3");
    }

    @ParameterizedTest
    @EnumSource
    void streamsAreCarriedAndKeptApart(Site site) {
        Run.Result result = site.muster(folder).shell("echo in | $RUN -n 2 -l sh -c 'cat; echo err >&2'");
        assertThat(result.status()).isZero();
        assertThat(result.out()).isEqualTo("[0] in\n");
        assertThat(result.err().lines()).containsExactlyInAnyOrder("[0] err", "[1] err");
    }

    @ParameterizedTest
    @EnumSource
    void eachProgramHasItsOwnVariablesAndFolder(Site site) {
        String show = " sh -c 'echo $MUSTER_RANK $ALL $GLOBAL $OWN $OUTER $PWD'";
        assertThat(site.muster(folder)
                        .env("OUTER", "o")
                        .shell("mkdir sub; $RUN -np=1 -x ALL=a=b -env OWN 1" + show + " : -n1 -genv GLOBAL g --wdir sub"
                                + show)
                        .successLines())
                .containsExactlyInAnyOrder("0 a=b g 1 o " + folder, "1 a=b g o " + folder + "/sub");
    }

    @Test
    void afterTwoDashesAColonIsAnArgument() {
        assertThat(Muster.local().run("run", "-n", "1", "--", "echo", ":", "-n").success())
                .isEqualTo(": -n\n");
    }

    @ParameterizedTest
    @EnumSource
    void theFirstRankThatFailsGivesTheStatusAndEndsTheOthers(Site site) {
        Muster muster = site.muster(folder);
        assertThat(muster.shell("$RUN -n 1 sleep 600 : -n 1 sh -c 'exit 7'").failure(7))
                .containsPattern("^muster: rank 1 on \\S+ exited with status 7 \\(pid \\d+, peak memory .* MB\\)\n$");
        assertThat(muster.shell("$RUN -n 1 sleep 600 : -n 1 sh -c 'kill -SEGV $$'")
                        .failure(139))
                .contains("was killed by SIGSEGV");
        assertThat(muster.shell("$RUN -n 1 sh -c 'exit 143'").failure(143)).contains("exited with status 143");
        assertThat(muster.shell("$RUN -n 2 --timeout 0.5 sleep 600").failure(124))
                .contains("--timeout");
    }

    @ParameterizedTest
    @EnumSource
    void ctrlCEndsEveryRank(Site site) {
        try (Run run = site.muster(folder).startShell("exec $RUN -n 4 sh -c 'echo $$; exec sleep 600'")) {
            List<String> ranks = run.awaitLines(4);
            run.signal("INT");
            assertThat(run.finish().failure(130)).contains("SIGINT");
            assertThat(ranks).noneMatch(pid -> ProcFiles.isAlive(Long.parseLong(pid)));
        }
    }

    @Test
    void aJobOnThisMachineNeedsNoNetworkAndLoadsNoLibpmix() {
        Needs.root();
        // In a new network namespace even the loopback interface is down.
        Run.Result result = Muster.local().under("unshare", "--net").shell("""
                muster run --mca plm_rsh_agent false -H localhost:2 sh -c 'grep -c libpmix /proc/$PPID/maps; true'""");
        assertThat(result.success()).isEqualTo("0\n0\n");
    }

    @Test
    void daemonsOfTheSecondLevelAreStartedByTheirParents() {
        Run.Result result = Cluster.head().shell("""
                muster run -H 'node[1-5]' --mca routed_tree_radix 2 sh -c 'echo $(hostname) ${SSH_CLIENT%% *}'""");
        assertThat(result.successLines())
                .containsExactlyInAnyOrder(
                        "node1 192.0.2.254",
                        "node2 192.0.2.254",
                        "node3 192.0.2.1",
                        "node4 192.0.2.1",
                        "node5 192.0.2.2");
    }

    @Test
    void hostsWithNoCountAreAskedForTheirCores() throws IOException {
        Files.writeString(folder.resolve("hosts"), "node1\nnode2 slots=1\n");
        Muster muster = Cluster.head().in(folder);
        int cores = muster.run("run", "hostname").successLines().size();
        List<String> hosts =
                muster.run("run", "--hostfile", "hosts", "hostname").successLines();
        assertThat(hosts).hasSize(cores + 1).containsOnly("node1", "node2").containsOnlyOnce("node2");
    }

    @Test
    void aStrangerOnADaemonsPortIsTurnedAwayAndTheJobGoesOn() throws IOException {
        SlurmCluster.assumeNotSites("it looks for the ports on the hosts of ssh");
        String job = "exec $RUN -n 2 sh -c 'echo up; until [ -e go ]; do sleep 0.05; done; echo done'";
        try (Run run = Site.REMOTE.muster(folder).startShell(job)) {
            run.awaitLines(2);
            for (String host : List.of("head", "node1", "node2")) {
                Run.Result stranger = Cluster.on(host).shell("""
                        address=$(ss -Hltnp | awk '/"java"/ && /192.0.2/ { print $4 }' | tr -d '[]')
                        address=${address#::ffff:}
                        exec 3<>"/dev/tcp/${address%:*}/${address##*:}" || exit
                        echo 'let me in' >&3
                        cat <&3 2>/dev/null | wc -c""");
                assertThat(stranger.success()).isEqualTo("0\n");
            }
            Files.createFile(folder.resolve("go"));
            assertThat(run.finish().success()).isEqualTo("up\nup\ndone\ndone\n");
        }
    }

    @Test
    void verboseNamesTheComponentOnEveryNode() {
        Run.Result result = Cluster.head()
                .run("run", "-H", "node1", "--mca", "grpcomm", "tree", "--mca", "grpcomm_base_verbose", "1", "true");
        assertThat(result.err().lines())
                .containsExactlyInAnyOrder("muster: [head] grpcomm: using tree", "muster: [node1] grpcomm: using tree");
    }
}
