package dev.muster.oob.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.core.ProcessName;
import dev.muster.core.Refusal;
import dev.muster.oob.Lane;
import dev.muster.oob.Oob;
import dev.muster.oob.Transport;
import dev.muster.testkit.OobContract;
import dev.muster.testkit.TestNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.Channel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TcpOobTest extends OobContract {
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0);

    private final List<Channel> sockets = new ArrayList<>();

    @Override
    protected Oob component() {
        return new TcpOob();
    }

    @Override
    protected TestNode node(int index) {
        return super.node(index).withParameter("oob_tcp_if_include", "127.0.0.0/8");
    }

    @AfterEach
    void closeSockets() throws IOException {
        for (var socket : sockets) {
            socket.close();
        }
    }

    private static InetSocketAddress address(End end) {
        return Contact.parse(end.transport.contact()).getFirst();
    }

    private SocketChannel connectTo(End end) throws IOException {
        SocketChannel socket = SocketChannel.open(address(end));
        sockets.add(socket);
        socket.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
        return socket;
    }

    /** A port that takes connections and never answers. */
    private InetSocketAddress silentPort() throws IOException {
        ServerSocketChannel socket = ServerSocketChannel.open().bind(ANY_PORT);
        sockets.add(socket);
        return (InetSocketAddress) socket.getLocalAddress();
    }

    /** A port that the test holds without listening on it. */
    private InetSocketAddress refusingPort() throws IOException {
        SocketChannel socket = SocketChannel.open().bind(ANY_PORT);
        sockets.add(socket);
        return (InetSocketAddress) socket.getLocalAddress();
    }

    /** Runs the loop until the bytes have come, or the connection has ended. */
    private ByteBuffer read(SocketChannel socket, int count) {
        ByteBuffer buffer = ByteBuffer.allocate(count);
        loop.runUntil(() -> {
            try {
                return socket.read(buffer) < 0 || !buffer.hasRemaining();
            } catch (IOException reset) {
                return true;
            }
        });
        return buffer.flip();
    }

    private void assertClosed(SocketChannel socket) {
        assertThat(read(socket, 1).remaining()).isZero();
    }

    private Handshake greet(SocketChannel socket, int index) throws IOException {
        Handshake handshake = new Handshake(
                Handshake.Role.DIALLER, node(index), SECRET, (InetSocketAddress) socket.getRemoteAddress());
        socket.write(handshake.greeting().asBuffer());
        handshake.hear(read(socket, handshake.missing()));
        return handshake;
    }

    private void assertUndisturbed(End end) {
        assertThat(end.frames).isEmpty();
        End peer = open(9);
        peer.learn(end);
        exchange(peer, end);
        assertThat(end.lost).isEmpty();
    }

    @Test
    void keepsTheOneCandidateThatLeadsToThePeer() throws IOException {
        End a = open(0);
        End b = open(1);
        End sibling = open(2);
        a.transport.learn(
                b.name,
                Contact.of(
                        List.of(silentPort(), refusingPort(), address(sibling), address(a), address(b), address(b))));
        exchange(a, b);
        assertUndisturbed(sibling);
        exchange(a, b);
        assertThat(a.lost).isEmpty();
        assertThat(b.lost).isEmpty();
    }

    @Test
    void namesEachAddressWithItsErrorAndTheRemedy() throws IOException {
        End a = open(0);
        InetSocketAddress refusing = refusingPort();
        InetSocketAddress sibling = address(open(2));
        InetSocketAddress otherRun = address(open(node(1), Bytes.utf8("another secret")));
        a.transport.learn(ProcessName.daemon(1), Contact.of(List.of(refusing, sibling, otherRun)));
        a.transport.send(ProcessName.daemon(1), Lane.CONTROL, Bytes.EMPTY);
        loop.runUntil(() -> !a.lost.isEmpty());
        assertThat(a.reasons.getFirst())
                .contains(Contact.show(refusing) + " (Connection refused")
                .contains(Contact.show(sibling) + " (another process of this run, 0.2.0")
                .contains(Contact.show(otherRun) + " (the process there does not prove")
                .contains("--mca oob_tcp_port_range", "--mca oob_tcp_if_include")
                .hasLineCount(2);
    }

    @Test
    void tellsAPeerThatRefusesFromOneThatMayStillRun() throws IOException {
        List<String> news = new ArrayList<>();
        Transport transport = component().open(node(0), Bytes.utf8("a secret"), new Transport.Listener() {
            @Override
            public void received(ProcessName peer, Bytes frame) {}

            @Override
            public void lost(ProcessName peer, String reason) {
                news.add("lost " + peer.rank());
            }

            @Override
            public void unanswered(ProcessName peer, String reason) {
                news.add("unanswered " + peer.rank());
            }
        });
        transport.learn(ProcessName.daemon(1), Contact.of(List.of(refusingPort())));
        transport.learn(ProcessName.daemon(2), Contact.of(List.of(refusingPort(), silentPort())));
        transport.send(ProcessName.daemon(1), Lane.CONTROL, Bytes.EMPTY);
        transport.send(ProcessName.daemon(2), Lane.CONTROL, Bytes.EMPTY);
        loop.runUntil(() -> {
            loop.skip(Duration.ofSeconds(1));
            return news.size() == 2;
        });
        transport.close();
        assertThat(news).containsExactly("lost 1", "unanswered 2");
    }

    @Test
    void givesUpOnAPeerThatNeverAnswers() throws IOException {
        End a = open(0);
        a.transport.learn(ProcessName.daemon(1), Contact.of(List.of(silentPort())));
        a.transport.send(ProcessName.daemon(1), Lane.CONTROL, Bytes.EMPTY);
        loop.runUntil(() -> {
            loop.skip(Duration.ofSeconds(1));
            return !a.lost.isEmpty();
        });
        assertThat(a.reasons.getFirst()).contains("connected, but no answer within 30.0 s");
    }

    @Test
    void aPeerWithNoContactIsLost() {
        End a = open(0);
        a.transport.send(ProcessName.daemon(1), Lane.CONTROL, Bytes.EMPTY);
        assertThat(a.lost).isEmpty();
        loop.runUntil(() -> !a.lost.isEmpty());
        assertThat(a.reasons.getFirst()).contains("address is not known");
    }

    @Test
    void dialsAgainWhenTheListenerHangsUpDuringTheHandshake() throws IOException {
        End a = open(0);
        ServerSocketChannel impatient = ServerSocketChannel.open().bind(ANY_PORT);
        sockets.add(impatient);
        impatient.configureBlocking(false);
        a.transport.learn(ProcessName.daemon(1), Contact.of(List.of((InetSocketAddress) impatient.getLocalAddress())));
        a.transport.send(ProcessName.daemon(1), Lane.CONTROL, Bytes.EMPTY);
        AtomicInteger calls = new AtomicInteger();
        loop.runUntil(() -> {
            loop.skip(Duration.ofMillis(5));
            try (SocketChannel call = impatient.accept()) {
                calls.addAndGet(call == null ? 0 : 1);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return !a.lost.isEmpty();
        });
        assertThat(calls).hasValueGreaterThan(1);
        assertThat(a.reasons.getFirst()).contains("during the handshake");
    }

    @Test
    void closesOnAWrongByte() throws IOException {
        End a = open(0);
        SocketChannel stranger = connectTo(a);
        stranger.write(Bytes.utf8("G").asBuffer());
        assertClosed(stranger);
        assertUndisturbed(a);
    }

    @Test
    void closesOnAWrongProof() throws IOException {
        End a = open(0);
        SocketChannel stranger = connectTo(a);
        greet(stranger, 1);
        stranger.write(ByteBuffer.allocate(Handshake.PROOF_BYTES + Integer.BYTES));
        assertClosed(stranger);
        assertUndisturbed(a);
    }

    @Test
    void closesOnSilenceBeforeAndAfterTheGreeting() throws IOException {
        End a = open(0);
        SocketChannel silent = connectTo(a);
        SocketChannel slow = connectTo(a);
        greet(slow, 1);
        loop.skip(Acceptor.TIME_TO_GREET);
        assertClosed(silent);
        assertThat(slow.read(ByteBuffer.allocate(1))).isZero();
        loop.skip(Acceptor.TIME_TO_PROVE);
        assertClosed(slow);
        assertUndisturbed(a);
    }

    @Test
    void theOldestUnprovenConnectionMakesRoomForARealPeer() throws IOException {
        End a = open(0);
        SocketChannel oldest = connectTo(a);
        greet(oldest, 1);
        for (int i = 1; i < Acceptor.MAX_UNPROVEN; i++) {
            greet(connectTo(a), 1);
        }
        assertUndisturbed(a);
        assertThat(oldest.read(ByteBuffer.allocate(1))).isEqualTo(-1);
    }

    @Test
    void dropsAPeerThatAnnouncesTooLongAFrameAndDoesNotTakeItBack() throws IOException {
        End a = open(0);
        SocketChannel peer = connectTo(a);
        peer.write(greet(peer, 1).proof().asBuffer());
        assertThat(Verdict.of(read(peer, 1).get())).isEqualTo(Verdict.ACCEPTED);
        peer.write(ByteBuffer.allocate(Integer.BYTES).putInt(0, Oob.MAX_FRAME_BYTES + 1));
        assertClosed(peer);
        SocketChannel again = connectTo(a);
        again.write(greet(again, 1).proof().asBuffer());
        assertThat(Verdict.of(read(again, 1).get())).isEqualTo(Verdict.GIVEN_UP);
        assertThat(a.reasons).singleElement().asString().contains("over the limit");
    }

    @Test
    void refusesARangeWithNoFreePort() throws IOException {
        String taken = Integer.toString(silentPort().getPort());
        assertThatThrownBy(() -> open(node(0).withParameter("oob_tcp_port_range", taken), SECRET))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll("head has no free port at 127.0.0.1", taken);
    }

    @Test
    void takesTheNextFreePortOfTheRange() throws IOException {
        int taken = silentPort().getPort();
        End a = open(node(0).withParameter("oob_tcp_port_range", taken + "-65535"), SECRET);
        assertThat(address(a).getPort()).isGreaterThan(taken);
        assertUndisturbed(a);
    }

    @Test
    void withAStaticPortTheHostsNameIsEnough() {
        End probe = open(1);
        String port = Integer.toString(address(probe).getPort());
        assertThat(probe.transport.contactAt("localhost")).isEmpty();
        probe.transport.close();
        End b = open(node(1).withParameter("oob_tcp_static_ports", port), SECRET);
        End a = open(0);
        a.transport.learn(b.name, b.transport.contactAt("localhost").orElseThrow());
        exchange(a, b);
        assertThat(b.transport.contact()).hasToString("127.0.0.1:" + port);
    }

    @Test
    void refusesAStaticPortThatIsTaken() throws IOException {
        String taken = Integer.toString(silentPort().getPort());
        assertThatThrownBy(() -> open(node(0).withParameter("oob_tcp_static_ports", taken), SECRET))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("head cannot listen at 127.0.0.1 on oob_tcp_static_ports " + taken);
    }

    @Test
    void closingEndsTheThread() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        End a = open(0);
        List<Thread> started = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !before.contains(thread) && thread.getName().equals("muster-oob-tcp"))
                .toList();
        assertThat(started).hasSize(1);
        a.transport.close();
        loop.runUntil(() -> !started.getFirst().isAlive());
    }
}
