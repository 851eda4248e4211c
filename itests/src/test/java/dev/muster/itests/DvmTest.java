package dev.muster.itests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Client;
import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Mpi;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.ProcFiles;
import dev.muster.itests.support.Run;
import java.io.File;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Jobs in one DVM with two slots on each of node1 and node2. Every test leaves it as it found it. */
class DvmTest {
    private static final String SLEEPER = " sh -c 'echo $$; exec sleep 600'";
    private static final String HELD = " sh -c 'hostname; until [ -e go ]; do sleep 0.05; done'";

    @TempDir
    static Path shared;

    private static boolean started;

    @TempDir
    Path folder;

    private static Muster at(String host) {
        return Cluster.on(host).env("MUSTER_DVM_DIR", shared.resolve("dvms")).env("RUN", "muster run --dvm default");
    }

    private Muster head() {
        return at("head").in(folder);
    }

    private Muster head(Client client) {
        return client.of(head());
    }

    @BeforeAll
    static void start() {
        // The pipe would never end if the DVM kept the caller's streams. Its folder is then removed under it.
        at("head")
                .in(shared)
                .shell(
                        "set -o pipefail; mkdir start; cd start; printf 'node1 slots=2\\nnode2 slots=2\\n' >hosts;"
                                + " umask 022; ONLY_AT_START=1 muster dvm start -f hosts --mca btl self,tcp 2>&1 | cat && rm -r ../start")
                .success();
        started = true;
    }

    @AfterAll
    static void stoppingEndsTheJobsAndLeavesNothing() {
        if (started) {
            try (Run job = at("head").startShell("exec $RUN -n 2 --map-by node" + SLEEPER)) {
                try {
                    job.awaitLines(2);
                } finally {
                    at("head").run("dvm", "stop").success();
                }
                assertThat(job.finish().failure(143)).contains("DVM is stopping");
            }
            Cluster.awaitNothingLeft("head", "node1", "node2", "node3");
            assertThat(shared.resolve("dvms").toFile().list()).containsExactly("turn");
        }
    }

    private void awaitListed(String row) {
        Run.await(
                () -> row,
                () -> head().run("dvm", "list").success().replaceAll(" +", " ").contains(row));
    }

    private void letGo() {
        Muster.local().in(folder).shell("touch go").success();
    }

    @ParameterizedTest
    @EnumSource
    void aJobHasItsCallersFolderVariablesUmaskAndLimits(Client client) {
        String script = """
                echo node2 >hosts; echo 'coll = tuned' >tune
                echo '-n 1 -f hosts sh rank' >app
                echo 'echo $(hostname) $PWD $(umask) $(ulimit -Sn) $LC_ALL $OMPI_MCA_btl $OMPI_MCA_coll $OMPI_MCA_pml \\
                  ${ONLY_AT_START-no} $(printf %s "$ODD" | od -An -tx1)' >rank
                umask 027; ulimit -Sn 321
                LC_ALL=POSIX ODD=$'\\xff' MUSTER_MCA_pml=ob1 $RUN --app app --tune tune --output-filename logs/out
                cat logs/out.1.0; stat -c %a logs logs/out.1.0""";
        assertThat(head(client).shell(script).successLines())
                .containsExactly("node2 " + folder + " 0027 321 POSIX self,tcp tuned ob1 no ff", "750", "640");
    }

    @ParameterizedTest
    @EnumSource
    void streamsAndStatusAreAPlainRunsWhereverTheOptionStands(Client client) {
        assertThat(head(client)
                        .shell("seq 300000 >in; $RUN -n 1 cat <in | cmp - in")
                        .success())
                .isEmpty();
        Run.Result failed =
                head(client).shell("muster run -l -n 1 --dvm default sh -c 'echo out; echo err >&2; exit 3'");
        assertThat(failed.status()).isEqualTo(3);
        assertThat(failed.out()).isEqualTo("[0] out\n");
        assertThat(failed.err()).startsWith("[0] err\nmuster: rank 0 on node1 exited with status 3");
        assertThat(head(client)
                        .shell("$RUN -n 1 yes | head -1; echo ${PIPESTATUS[0]}")
                        .successLines())
                .containsExactly("y", "141");
        assertThat(head(client).shell("$RUN -n 1 cat </").failure(125)).contains("standard input: Is a directory");
        assertThat(head(client).shell("$RUN -n 1 wc -c 0>/dev/null").success()).isEqualTo("0\n");
        assertThat(head(client).shell("$RUN -n 1 echo a >/dev/full").failure(125))
                .contains("No space left");
        assertThat(head(client).shell("$RUN -n 1 --mca iof json echo a").success())
                .contains("\"text\":\"a\\n\"");
        assertThat(head(client).shell("muster run -n 1 echo --dvm nosuch").success())
                .isEqualTo("--dvm nosuch\n");
    }

    @ParameterizedTest
    @EnumSource
    void stuckOutputHoldsUpNeitherOtherJobsNorASignal(Client client) {
        String script = """
                mkfifo stuck; exec 3<>stuck
                $RUN -n 1 yes >stuck & read -r <&3
                $RUN -n 1 echo other
                kill -INT $!; wait $!""";
        Run.Result result = head(client).shell(script);
        assertThat(result.failure(130)).contains("ended by SIGINT");
        assertThat(result.out()).isEqualTo("other\n");
    }

    @ParameterizedTest
    @EnumSource
    void signalsReachTheRanksAndPsAndKillSeeTheJob(Client client) {
        try (Run job = head(client)
                .startShell(
                        "exec $RUN -n 1 sh -c 'trap \"echo usr2\" USR2; echo $MUSTER_JOB; while :; do sleep 600 & wait; done'")) {
            String id = job.awaitLines(1).getFirst();
            String listed = head(client).run("ps", id).success();
            assertThat(listed).contains("running", "node1");
            Run.signal("USR2", Long.parseLong(listed.replaceAll("(?s).*?\\(pid (\\d+)\\).*", "$1")));
            assertThat(job.awaitLines(2)).endsWith("usr2");
            head(client).run("kill", id).success();
            assertThat(job.finish().failure(143)).contains("muster kill");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTerminalIsPassedOnWithItsJobControl(Client client) {
        List<String> steps = List.of(
                "<await() { until [ $(cut -d' ' -f3 /proc/$(cat pid)/stat) = $1 ]; do sleep 0.05; done; echo is-$1; }\n",
                "<$RUN -n 1 sh -c 'echo $$ >pid; stty size <&1; read v; echo got-$v; exec sleep 600'\n",
                ">24 100\r\n",
                "<\032",
                ">Stopped",
                "<await T; bg; await S\n",
                ">is-S",
                "<fg; echo status-$?\n",
                ">$RUN",
                "<mine\n",
                ">got-mine",
                "<\003",
                ">ended by SIGINT");
        Muster muster = head(client).env("DRIVER", Muster.ROOT.resolve("itests/programs/terminal.py"));
        StringBuilder script = new StringBuilder(Needs.file("/usr/bin/python3") + " \"$DRIVER\"");
        for (int i = 0; i < steps.size(); i++) {
            muster = muster.env("STEP" + i, steps.get(i));
            script.append(" \"$STEP").append(i).append('"');
        }
        assertThat(muster.shell(script.toString()).success()).isEmpty();
    }

    @Test
    void aJobWaitsItsTurnAndAKilledClientsJobEnds() {
        try (Run first = head().startShell("$RUN -n 3" + SLEEPER + " & echo $! >client; wait")) {
            List<String> ranks = first.awaitLines(3);
            try (Run second = head().startShell("$RUN -n 2 echo second")) {
                Run.await(second::toString, () -> second.err().contains("wait"));
                assertThat(second.out()).isEmpty();
                assertThat(head().shell("$RUN -n 5 true").failure(125)).contains("too few slots");
                head().shell("kill -KILL $(cat client)").success();
                ProcFiles.awaitEnd(ranks);
                assertThat(second.finish().status()).isZero();
                assertThat(second.out()).isEqualTo("second\nsecond\n");
            }
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--nonsense true | 125 | there is no option",
                "-n 1 nosuchprogram | 127 | was not found",
                "-f fifo true | 125 | the hostfile fifo is not a regular file",
                "--app <(echo true) | 125 | is not a regular file",
                "--snapshot-dir fifo true | 125 | the snapshot folder fifo is not",
                "--mca routed_radix 3 true | 125 | daemons run with routed_tree_radix at"
            })
    void aBadJobFailsAlone(String arguments, int status, String message) {
        assertThat(head().shell("mkfifo fifo; $RUN " + arguments).failure(status))
                .contains(message);
    }

    @Test
    void hostsThatTheDvmLacksAreRefusedUnderTheOptionAndMakeAPlainRunUnderTheVariable() {
        assertThat(head().shell("$RUN -H node3 true").failure(125)).contains("names node3, outside the DVM");
        Run.Result result = head().env("MUSTER_DVM", "default")
                .shell(
                        "muster run -H node2:1 hostname; muster run -H node3:1 hostname; muster run -H node1:3 -n 3 true");
        assertThat(result.out()).isEqualTo("node2\nnode3\n");
        assertThat(result.failure(0).lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("running without the DVM", "names node3"),
                        line -> assertThat(line).contains("running without the DVM", "too few slots"));
    }

    @Test
    void jobsLeaveNoDescriptorOrThreadBehind() {
        String pid = head().run("dvm", "list", "--json").success().replaceAll("(?s).*\"pid\":(\\d+).*", "$1");
        Supplier<Integer> descriptors = () -> requireNonNull(new File("/proc/" + pid + "/fd").list()).length;
        head().shell("$RUN true").success();
        int before = descriptors.get();
        head().shell("for i in 1 2 3; do $RUN --output-filename out true; ! $RUN --bad 2>err; done")
                .success();
        Run.await(() -> before + " descriptors", () -> descriptors.get() <= before);
        Run.await(
                () -> "the writers' end",
                () -> !Run.toEnd("sh", "-c", "cat /proc/" + pid + "/task/*/comm")
                        .out()
                        .contains("muster-files"));
    }

    @Test
    void hostsAreAddedAndDrainedWhileJobsRun() {
        try (Run old = head().startShell("$RUN -n 4" + SLEEPER)) {
            old.awaitLines(4);
            head().shell("muster dvm add node3:2 && muster dvm add node3.cluster.test:1")
                    .success();
            try (Run job = head().startShell("$RUN -n 1" + HELD)) {
                assertThat(job.awaitLines(1)).containsExactly("node3");
                try (Run drain = head().start("dvm", "drain", "node3.cluster.test")) {
                    awaitListed("node3 1 1 draining");
                    assertThat(drain.isAlive()).isTrue();
                    letGo();
                    job.finish().success();
                    drain.finish().success();
                }
            }
            Cluster.awaitNothingLeft("node3");
            assertThat(head().run("dvm", "drain", "node3").failure(125)).contains("has no node3");
            assertThat(old.isAlive()).isTrue();
        }
        awaitListed("0 of 4 slots");
    }

    @Test
    void aLostNodeFailsOnlyItsJobsAndComesBack() {
        try (Run spared = head().startShell("$RUN -n 1 -H node1" + HELD);
                Run hit = head().startShell("$RUN -n 1 -H node2" + SLEEPER)) {
            spared.awaitLines(1);
            hit.awaitLines(1);
            Run.signal("KILL", Cluster.daemon("node2"));
            assertThat(hit.finish().failure(125)).contains("node2");
            awaitListed("node2 2 0 lost");
            letGo();
            spared.finish().success();
        }
        assertThat(head().shell("$RUN -n 1 -H node2 hostname").success()).isEqualTo("node2\n");
    }

    @Test
    void outputThatIsLostWithItsNodeFailsTheJobThoughTheRankEndedWell() {
        // The background process keeps the stream open, as output that waits for a slow reader would.
        try (Run job = head().startShell(
                        "$RUN -n 1 -H node1 sleep 600 : -n 1 -H node2 sh -c 'sleep 600 & echo $MUSTER_JOB'")) {
            String id = job.awaitLines(1).getFirst();
            Run.await(
                    () -> "the rank's exit",
                    () -> head().run("ps", id).success().contains("exited"));
            Run.signal("KILL", Cluster.daemon("node2"));
            assertThat(job.finish().failure(125)).contains("node2: the daemon was lost");
        }
        head().shell("$RUN -n 1 -H node2 true").success();
    }

    @Test
    void outputThatIsLostAfterAllRanksHaveExitedIsNamed() {
        try (Run job = head().startShell(
                        "$RUN -n 1 -H node2 --mca odls_base_linger 600 sh -c 'sleep 600 & echo $MUSTER_JOB'")) {
            String id = job.awaitLines(1).getFirst();
            Run.await(
                    () -> "the rank's exit",
                    () -> head().run("ps", id).success().contains("): ending"));
            Run.signal("KILL", Cluster.daemon("node2"));
            assertThat(job.finish().failure(125))
                    .contains("rank 0 on node2 had exited, but the last output may be lost");
        }
        head().shell("$RUN -n 1 -H node2 true").success();
    }

    @Test
    void aJobCountsOnlyFreeSlotsAsItsUniverseAndOversubscribesEvenly() {
        try (Run three = head().startShell("$RUN -n 3" + SLEEPER)) {
            three.awaitLines(3);
            String ask =
                    "ask() { echo cmd=$* >&$PMI_FD; head -1 <&$PMI_FD; }; ask init pmi_version=1 pmi_subversion=1; ask get_universe_size";
            assertThat(head().env("ASK", ask)
                            .shell("$RUN -n 1 bash -c \"$ASK\"")
                            .successLines()
                            .getLast())
                    .matches(".* size=1( .*)?");
            try (Run more =
                    head().startShell("$RUN -n 2 -H node1 --oversubscribe" + SLEEPER + " : -n 1 -H node2" + SLEEPER)) {
                more.awaitLines(3);
                assertThat(head().shell("$RUN -n 1 --oversubscribe hostname").success())
                        .isEqualTo("node2\n");
            }
        }
        awaitListed("0 of 4 slots");
    }

    @Test
    void fourMpiJobsAtOnceShareNoSlotAndNoOutput() {
        Muster muster = head().env("CHECK", Mpi.OMPI4.check()).env("QUICK", Mpi.QUICK);
        String script = """
                for job in 1 2 3 4; do
                  $RUN -n 2 --map-by node $QUICK sh -c 'echo job $0; touch here.$0.$MUSTER_RANK.$(hostname)
                    until [ $(ls here.* | wc -l) = 8 ]; do sleep 0.05; done; exec $CHECK' $job >out.$job &
                done
                wait; ls here.* | cut -d. -f4 | sort | uniq -c | xargs""";
        muster.shell("muster dvm add node1:4,node2:4").success();
        try {
            assertThat(muster.shell(script).success()).isEqualTo("4 node1 4 node2\n");
        } finally {
            muster.shell("muster dvm add node1:2,node2:2").success();
        }
        for (int job = 1; job <= 4; job++) {
            assertThat(Run.read(folder.resolve("out." + job)).lines())
                    .containsExactlyInAnyOrder("job " + job, "job " + job, "ok size=2 nodes=2");
        }
    }

    @Test
    void aNameInUseIsRefusedAndAnotherHostDoesNotSeeIt() {
        assertThat(head().run("dvm", "start").failure(125)).contains("you have a DVM 'default' already");
        assertThat(at("node1").shell("muster dvm list; $RUN true").failure(125))
                .contains("you have no DVM 'default' on node1");
        assertThat(head().shell("muster run --dvm defalt true").failure(125)).contains("one of: default");
    }

    @Test
    void aStartThatFailsSaysWhyAndADeadDvmsLeftoversAreRemoved() {
        assertThat(head().shell("muster dvm start --name bad -H node3 --mca plm_ssh_agent false")
                        .failure(125))
                .contains("node3");
        String listed = head().shell("muster dvm start --name dead && muster dvm list --name dead")
                .success();
        String pid = listed.replaceAll("(?s).*\\(pid (\\d+)\\).*", "$1");
        try (Run job = head().startShell("muster run --dvm dead -n 1" + SLEEPER)) {
            List<String> rank = job.awaitLines(1);
            Run.signal("KILL", Long.parseLong(pid));
            assertThat(job.finish().failure(125)).contains("the DVM 'dead' has gone");
            ProcFiles.awaitEnd(List.of(pid, rank.getFirst()));
        }
        assertThat(head().run("dvm", "list").err()).contains("the DVM 'dead' had died");
        assertThat(shared.resolve("dvms").toFile().list()).noneMatch(name -> name.matches("(dead|bad)@.*"));
    }

    @Test
    void anotherUserIsRefused() throws IOException {
        Muster copy = head().copiedTo(folder.resolve("muster"));
        copy.shell("chmod 755 . " + shared).success();
        Muster nobody = copy.under("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups");
        assertThat(nobody.shell("$RUN true").failure(125)).contains("not a private folder of yours");

        // No file mode keeps root out, so that is left to the head.
        Muster owner = nobody.env("MUSTER_DVM_DIR", folder.resolve("own"));
        copy.shell("install -d -m 700 -o 65534 own").success();
        owner.run("dvm", "start").success();
        try (SocketChannel channel = connect(folder.resolve("own"))) {
            assertThat(channel.read(ByteBuffer.allocate(1))).isEqualTo(-1);
        } finally {
            owner.run("dvm", "stop").success();
        }
    }

    private static SocketChannel connect(Path dvms) throws IOException {
        File[] sockets = requireNonNull(dvms.toFile().listFiles((_, name) -> name.matches("default@.*sock")));
        return SocketChannel.open(UnixDomainSocketAddress.of(sockets[0].toPath()));
    }

    @Test
    void aClientOfAnotherVersionIsToldSo() throws IOException {
        try (SocketChannel channel = connect(shared.resolve("dvms"))) {
            byte[] helloOfVersion99 = {0, 0, 0, 2, 0, 99};
            channel.write(ByteBuffer.wrap(helloOfVersion99));
            assertThat(new String(Channels.newInputStream(channel).readAllBytes(), UTF_8))
                    .contains("is another version of Muster", "protocol 99");
        }
    }
}
