package dev.muster.oob.tcp;

import dev.muster.core.Loop;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Dials one address of a peer and shakes hands there. */
final class DialAttempt {
    /** A process that took the connection is there, and may be slow only because its machine is overloaded. */
    static final int PATIENCE = 3;

    /** A listener hangs up on a real peer if that was slow to greet it, or if strangers crowded it out. */
    private static final int MAX_TRIES = 7;

    private static final Duration FIRST_PAUSE = Duration.ofMillis(50);

    private enum Stage {
        IDLE,
        CONNECTING,
        AWAITING_PROOF,
        AWAITING_VERDICT
    }

    private final TcpContext context;
    private final Dial dial;
    private final InetSocketAddress address;
    private Stage stage = Stage.IDLE;
    private @Nullable Connection connection;
    private Loop.Timer timer = Loop.Timer.NONE;
    private int tries;

    DialAttempt(TcpContext context, Dial dial, InetSocketAddress address) {
        this.context = context;
        this.dial = dial;
        this.address = address;
    }

    boolean awaitsVerdict() {
        return stage == Stage.AWAITING_VERDICT;
    }

    /** Starts on a later turn of the loop, so that no outcome is reported from inside this call. */
    void startAfter(Duration pause) {
        timer = context.loop().after(pause, this::connect);
    }

    void stop() {
        stage = Stage.IDLE;
        timer.cancel();
        if (connection != null) {
            connection.close();
            connection = null;
        }
    }

    private void connect() {
        tries++;
        try {
            Connection socket = new Connection(context.poller(), SocketChannel.open());
            connection = socket;
            socket.tune();
            socket.channel().connect(address);
            Handshake handshake = new Handshake(Handshake.Role.DIALLER, context.node(), context.secret(), address);
            Runnable step = () -> advance(socket, handshake);
            socket.watch(SelectionKey.OP_CONNECT, step);
            enter(Stage.CONNECTING, step);
            step.run();
        } catch (IOException e) {
            fail(Connection.describe(e), e instanceof ConnectException);
        } catch (UnsupportedAddressTypeException e) {
            fail("this host has no IPv6", false);
        }
    }

    private void advance(Connection socket, Handshake handshake) {
        Runnable step = () -> advance(socket, handshake);
        try {
            if (stage == Stage.CONNECTING && socket.channel().finishConnect()) {
                enter(Stage.AWAITING_PROOF, step);
                socket.watch(SelectionKey.OP_READ, step);
                socket.writeWhole(handshake.greeting());
            } else if (stage == Stage.AWAITING_PROOF) {
                handshake.hear(socket.read(handshake.missing()));
                if (handshake.missing() == 0) {
                    dial.choose(this, handshake.provenPeer());
                    enter(Stage.AWAITING_VERDICT, step);
                    socket.writeWhole(handshake.proof());
                }
            } else if (stage == Stage.AWAITING_VERDICT) {
                ByteBuffer verdict = socket.read(1);
                if (verdict.hasRemaining()) {
                    conclude(socket, Verdict.of(verdict.get()));
                }
            }
        } catch (IOException e) {
            if (stage == Stage.CONNECTING || e instanceof ProtocolException) {
                fail(Connection.describe(e), e instanceof ConnectException || e instanceof ProtocolException);
            } else {
                retry(Connection.describe(e) + " during the handshake");
            }
        }
    }

    private void conclude(Connection socket, Verdict verdict) {
        if (verdict == Verdict.ACCEPTED) {
            connection = null;
            stop();
            dial.succeeded(socket);
        } else if (verdict == Verdict.DUPLICATE) {
            retry("the peer has another connection to this process");
        } else {
            fail("the peer has given this process up as lost", true);
        }
    }

    private void enter(Stage next, Runnable step) {
        stage = next;
        timer.cancel();
        Duration limit =
                Duration.ofNanos(context.connectTimeout().toNanos() * (next == Stage.CONNECTING ? 1 : PATIENCE));
        if (limit.isZero() || (next != Stage.CONNECTING && dial.awaitsAnswerForEver())) {
            return;
        }
        timer = context.loop().after(limit, () -> {
            // A last look, since it may be this process that was held up.
            step.run();
            if (stage == next) {
                fail(
                        (next == Stage.CONNECTING ? "no connection" : "connected, but no answer") + " within "
                                + limit.toMillis() / 1000.0 + " s",
                        false);
            }
        });
    }

    private void retry(String error) {
        if (tries == MAX_TRIES) {
            fail(error, true);
        } else {
            stop();
            startAfter(Duration.ofNanos(FIRST_PAUSE.toNanos() << (tries - 1)));
        }
    }

    private void fail(String error, boolean answered) {
        stop();
        dial.failed(this, Contact.show(address) + " (" + error + ")", answered);
    }
}
