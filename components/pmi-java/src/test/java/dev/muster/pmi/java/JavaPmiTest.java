package dev.muster.pmi.java;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.ess.JavaRankProtocol;
import dev.muster.pmi.Pmi;
import dev.muster.testkit.LocalMachine;
import dev.muster.testkit.PmiContract;
import dev.muster.testkit.TestConduit;
import dev.muster.testkit.TestPmiHost;
import dev.muster.testkit.VirtualLoop;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class JavaPmiTest extends PmiContract {
    private static final LocalMachine MACHINE = new LocalMachine();

    private final VirtualLoop loop = new VirtualLoop();
    private final TestPmiHost host =
            TestPmiHost.of(loop, TestPmiHost.job(0, 0), Path.of("unused")).getFirst();

    @Override
    protected Pmi component() {
        return new JavaPmi();
    }

    @Override
    protected Node node(int index) {
        return MACHINE.node();
    }

    @AfterAll
    static void closeMachine() {
        MACHINE.close();
    }

    private TestConduit greet(JavaRanks ranks, int version, int rank) {
        TestConduit socket = new TestConduit(loop);
        ranks.admit(socket);
        say(
                socket,
                JavaRankProtocol.message(JavaRankProtocol.HELLO).number(version).number(rank));
        return socket;
    }

    private void say(TestConduit socket, WireWriter request) {
        socket.feed(JavaRankProtocol.frame(request));
        loop.advance(Duration.ofSeconds(1));
    }

    private static String heard(TestConduit socket) {
        return socket.takeWritten().toLatin1();
    }

    @Test
    void givesTheKeyAndOnlyWhatRanksCanUse() {
        host.settings()
                .putAll(Map.of(
                        "routed", "binomial", "oob", "stdio", "oob_tcp_static_ports", "7777", "plm_ssh_args", "-v"));
        assertThat(heard(greet(new JavaRanks(host), 1, 0)))
                .contains(host.jobKey().toString(), "binomial")
                .doesNotContain("stdio", "7777", "plm");
    }

    @Test
    void exchangesContactsByOneFence() {
        JavaRanks ranks = new JavaRanks(host);
        List<TestConduit> sockets = List.of(greet(ranks, 1, 0), greet(ranks, 1, 1));
        say(
                sockets.getFirst(),
                JavaRankProtocol.message(JavaRankProtocol.CONTACT).text("here"));
        assertThat(heard(sockets.getFirst())).doesNotContain("here");
        say(
                sockets.getLast(),
                JavaRankProtocol.message(JavaRankProtocol.CONTACT).text("yonder"));
        assertThat(sockets).allSatisfy(socket -> assertThat(heard(socket)).contains("here", "yonder"));
        assertThat(host.events())
                .containsExactly("initialized 0", "initialized 1", "arrived 0", "arrived 1", "fence 0-1");
    }

    /** Programs bundle released libraries, so these numbers are written out. */
    @Test
    void keepsTheNumbersOfTheFirstRelease() {
        JavaRanks ranks = new JavaRanks(host);
        TestConduit first = new TestConduit(loop);
        ranks.admit(first);
        say(first, new WireWriter().number(1).number(1).number(0));
        assertThat(kindOf(first.takeWritten())).isEqualTo(1);
        greet(ranks, 1, 1)
                .feed(JavaRankProtocol.frame(new WireWriter().number(2).text("yonder")));
        say(first, new WireWriter().number(2).text("here"));
        assertThat(kindOf(first.takeWritten())).isEqualTo(2);
        ranks.lost(Ranges.of(1), "killed by the test");
        assertThat(kindOf(first.takeWritten())).isEqualTo(6);
        say(first, new WireWriter().number(3).number(42).text("why"));
        assertThat(kindOf(first.takeWritten())).isEqualTo(3);
        say(first, new WireWriter().number(4));
        assertThat(kindOf(first.takeWritten())).isEqualTo(4);
        assertThat(kindOf(greet(ranks, 1, 2).takeWritten())).isEqualTo(5);
        assertThat(host.events()).endsWith("abort 0 42 why", "finalized 0");
    }

    private static int kindOf(Bytes frame) {
        return new WireReader(frame.slice(Integer.BYTES)).integer();
    }

    @Test
    void aRankJoinsOnceAtATime() {
        JavaRanks ranks = new JavaRanks(host);
        TestConduit first = greet(ranks, 1, 0);
        assertThat(heard(greet(ranks, 1, 0))).contains("already joined");
        say(first, JavaRankProtocol.message(JavaRankProtocol.FINALIZE));
        assertThat(heard(greet(ranks, 1, 0))).contains(host.jobKey().toString());
        assertThat(host.events()).containsExactly("initialized 0", "finalized 0", "initialized 0");
    }

    @Test
    void refusesANewerLibraryAndAnotherNodesRank() {
        JavaRanks ranks = new JavaRanks(host);
        assertThat(heard(greet(ranks, JavaRankProtocol.VERSION + 1, 0))).contains("newer Muster");
        assertThat(heard(greet(ranks, 1, 2))).contains("MUSTER_RANK is 2");
        assertThat(host.events()).isEmpty();
    }

    @Test
    void aLossEndsAWaitingJoinAndALaterOneByName() {
        JavaRanks ranks = new JavaRanks(host);
        TestConduit waiting = greet(ranks, 1, 0);
        say(waiting, JavaRankProtocol.message(JavaRankProtocol.CONTACT).text("here"));
        ranks.lost(Ranges.of(1), "killed by the test");
        assertThat(heard(waiting)).contains("cannot join", "lost rank 1: killed by the test");
        ranks = new JavaRanks(host);
        ranks.lost(Ranges.of(1), "killed earlier");
        TestConduit late = greet(ranks, 1, 0);
        say(late, JavaRankProtocol.message(JavaRankProtocol.CONTACT).text("here"));
        assertThat(heard(late)).contains("cannot join", "lost rank 1: killed earlier");
    }

    @Test
    void ranksThatHaveJoinedHearOfALossAndCanStillClose() {
        JavaRanks ranks = new JavaRanks(host);
        List<TestConduit> sockets = List.of(greet(ranks, 1, 0), greet(ranks, 1, 1));
        sockets.forEach(socket ->
                say(socket, JavaRankProtocol.message(JavaRankProtocol.CONTACT).text("here")));
        ranks.lost(Ranges.of(1), "killed by the test");
        say(sockets.getFirst(), JavaRankProtocol.message(JavaRankProtocol.FINALIZE));
        assertThat(heard(sockets.getFirst())).contains("killed by the test").doesNotContain("cannot join");
        assertThat(host.events()).endsWith("finalized 0");
    }
}
