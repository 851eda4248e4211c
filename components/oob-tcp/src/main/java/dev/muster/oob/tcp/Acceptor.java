package dev.muster.oob.tcp;

import dev.muster.core.Loop;
import dev.muster.core.ProcessName;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.function.Function;

/** Accepts connections, and holds each until it has proved who it is. */
final class Acceptor {
    /** Past this the oldest goes, so strangers cannot hold the places. A real peer that is pushed out dials again. */
    static final int MAX_UNPROVEN = 256;

    static final Duration TIME_TO_GREET = Duration.ofSeconds(5);
    static final Duration TIME_TO_PROVE = Duration.ofSeconds(30);

    /** Small, so that a connection is read many times before a flood can push it out. */
    private static final int ACCEPTS_PER_TURN = 16;

    private static final Duration PAUSE_AFTER_ERROR = Duration.ofMillis(100);

    private final TcpContext context;
    private final Function<ProcessName, Peer> peers;
    private final LinkedHashSet<UnprovenConnection> unproven = new LinkedHashSet<>();

    Acceptor(TcpContext context, Function<ProcessName, Peer> peers) {
        this.context = context;
        this.peers = peers;
    }

    void watch(SelectionKey port) {
        if (port.isValid()) {
            context.poller().watch(port, SelectionKey.OP_ACCEPT, () -> accept(port));
        }
    }

    void close() {
        while (!unproven.isEmpty()) {
            unproven.getFirst().drop("the transport is closing");
        }
    }

    private void accept(SelectionKey port) {
        try {
            for (int i = 0; i < ACCEPTS_PER_TURN; i++) {
                SocketChannel channel = ((ServerSocketChannel) port.channel()).accept();
                if (channel == null) {
                    return;
                }
                if (unproven.size() == MAX_UNPROVEN) {
                    unproven.getFirst().drop("too many are waiting");
                }
                new UnprovenConnection(new Connection(context.poller(), channel)).start();
            }
        } catch (IOException e) {
            // With no descriptor left the port stays ready, and watching it would spin.
            context.log().info("cannot accept a connection: {}", Connection.describe(e));
            context.poller().watch(port, 0, () -> {});
            context.loop().after(PAUSE_AFTER_ERROR, () -> watch(port));
        }
    }

    private final class UnprovenConnection {
        private final Connection connection;
        private final Handshake handshake;
        private Loop.Timer deadline = Loop.Timer.NONE;
        private long greetedNs;

        UnprovenConnection(Connection connection) throws IOException {
            this.connection = connection;
            InetSocketAddress dialled = (InetSocketAddress) connection.channel().getLocalAddress();
            handshake = new Handshake(Handshake.Role.LISTENER, context.node(), context.secret(), dialled);
        }

        void start() {
            unproven.add(this);
            allow(TIME_TO_GREET);
            connection.watch(SelectionKey.OP_READ, this::advance);
            advance();
        }

        private void allow(Duration time) {
            boolean wasGreeted = handshake.isGreeted();
            deadline.cancel();
            deadline = context.loop().after(time, () -> {
                // A last look, since it may be this process that was held up.
                advance();
                if (unproven.contains(this) && handshake.isGreeted() == wasGreeted) {
                    drop("it stayed silent");
                }
            });
        }

        private void advance() {
            try {
                boolean wasGreeted = handshake.isGreeted();
                handshake.hear(connection.read(handshake.missing()));
                if (handshake.missing() == 0) {
                    admit(peers.apply(handshake.provenPeer()));
                } else if (handshake.isGreeted() && !wasGreeted) {
                    greetedNs = context.loop().nowNs();
                    connection.tune();
                    connection.writeWhole(handshake.greeting().concat(handshake.proof()));
                    allow(TIME_TO_PROVE);
                }
            } catch (IOException e) {
                drop(Connection.describe(e));
            }
        }

        private void admit(Peer peer) throws IOException {
            Verdict verdict = peer.judgeIncoming(greetedNs);
            connection.writeWhole(verdict.toBytes());
            if (verdict == Verdict.ACCEPTED) {
                leave();
                peer.connected(connection);
            } else {
                drop(peer.name() + " is " + verdict);
            }
        }

        void drop(String why) {
            context.log().debug("closed an incoming connection: {}", why);
            leave();
            connection.close();
        }

        private void leave() {
            deadline.cancel();
            unproven.remove(this);
        }
    }
}
