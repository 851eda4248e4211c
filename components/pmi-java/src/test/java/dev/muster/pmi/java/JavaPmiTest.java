package dev.muster.pmi.java;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.WireWriter;
import dev.muster.ess.shared.DaemonProtocol;
import dev.muster.pmi.Pmi;
import dev.muster.posix.EpollLoop;
import dev.muster.testkit.PmiContract;
import dev.muster.testkit.TestConduit;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.TestPmiHost;
import dev.muster.testkit.VirtualLoop;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JavaPmiTest extends PmiContract {
    private final EpollLoop epoll = new EpollLoop();
    private final VirtualLoop loop = new VirtualLoop();
    private final TestPmiHost host =
            TestPmiHost.of(loop, TestPmiHost.job(0, 0), Path.of("unused")).getFirst();

    @Override
    protected Pmi component() {
        return new JavaPmi();
    }

    @Override
    protected Node node(int index) {
        return new TestNode(index, epoll).withFacility(epoll);
    }

    private TestConduit greet(JavaRanks ranks, int version, int rank) {
        TestConduit socket = new TestConduit(loop);
        ranks.admit(socket);
        say(socket, DaemonProtocol.message(DaemonProtocol.HELLO).number(version).number(rank));
        return socket;
    }

    private void say(TestConduit socket, WireWriter request) {
        socket.feed(DaemonProtocol.frame(request));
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
        say(sockets.getFirst(), DaemonProtocol.message(DaemonProtocol.CONTACT).text("here"));
        assertThat(heard(sockets.getFirst())).doesNotContain("here");
        say(sockets.getLast(), DaemonProtocol.message(DaemonProtocol.CONTACT).text("yonder"));
        assertThat(sockets).allSatisfy(socket -> assertThat(heard(socket)).contains("here", "yonder"));
        assertThat(host.events())
                .containsExactly("initialized 0", "initialized 1", "arrived 0", "arrived 1", "fence 0-1");
    }

    @Test
    void aRankJoinsOnceAtATime() {
        JavaRanks ranks = new JavaRanks(host);
        TestConduit first = greet(ranks, 1, 0);
        assertThat(heard(greet(ranks, 1, 0))).contains("already joined");
        say(first, DaemonProtocol.message(DaemonProtocol.FINALIZE));
        assertThat(heard(greet(ranks, 1, 0))).contains(host.jobKey().toString());
        assertThat(host.events()).containsExactly("initialized 0", "finalized 0", "initialized 0");
    }

    @Test
    void refusesANewerLibraryAndAnotherNodesRank() {
        JavaRanks ranks = new JavaRanks(host);
        assertThat(heard(greet(ranks, DaemonProtocol.VERSION + 1, 0))).contains("newer Muster");
        assertThat(heard(greet(ranks, 1, 2))).contains("MUSTER_RANK is 2");
        assertThat(host.events()).isEmpty();
    }

    @Test
    void aLossEndsAWaitingJoinAndALaterOneByName() {
        JavaRanks ranks = new JavaRanks(host);
        TestConduit waiting = greet(ranks, 1, 0);
        say(waiting, DaemonProtocol.message(DaemonProtocol.CONTACT).text("here"));
        ranks.lost(Ranges.of(1), "killed by the test");
        assertThat(heard(waiting)).contains("cannot join", "lost rank 1: killed by the test");
        ranks = new JavaRanks(host);
        ranks.lost(Ranges.of(1), "killed earlier");
        TestConduit late = greet(ranks, 1, 0);
        say(late, DaemonProtocol.message(DaemonProtocol.CONTACT).text("here"));
        assertThat(heard(late)).contains("cannot join", "lost rank 1: killed earlier");
    }

    @Test
    void ranksThatHaveJoinedHearOfALossAndCanStillClose() {
        JavaRanks ranks = new JavaRanks(host);
        List<TestConduit> sockets = List.of(greet(ranks, 1, 0), greet(ranks, 1, 1));
        sockets.forEach(socket ->
                say(socket, DaemonProtocol.message(DaemonProtocol.CONTACT).text("here")));
        ranks.lost(Ranges.of(1), "killed by the test");
        say(sockets.getFirst(), DaemonProtocol.message(DaemonProtocol.FINALIZE));
        assertThat(heard(sockets.getFirst())).contains("killed by the test").doesNotContain("cannot join");
        assertThat(host.events()).endsWith("finalized 0");
    }
}
