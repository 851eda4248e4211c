package dev.muster.pmi.pmix.relay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.pmi.pmix.Peer;
import dev.muster.pmi.pmix.Turns;
import dev.muster.posix.Descriptors;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.socket.Sockets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RelayTest {
    private final EpollLoop loop = new EpollLoop();
    private final List<IntConsumer> held = new ArrayList<>();
    private final List<Refusal> failures = new ArrayList<>();
    private final List<String> events = new ArrayList<>();
    private final Relay.Watcher watcher = new Relay.Watcher() {
        @Override
        public void opened(Greeting greeting) {
            events.add("opened " + greeting.rank());
        }

        @Override
        public void leaving(int rank) {
            events.add("leaving " + rank);
        }

        @Override
        public void closed(int rank) {
            events.add("closed " + rank);
        }
    };
    private final Relay relay =
            new Relay(loop, "secret-job", 1, (_, connect) -> held.add(connect), watcher, failures::add);

    @AfterEach
    void close() {
        relay.close();
        assertThat(failures).isEmpty();
    }

    @Test
    void holdsARankUntilTheServerListensAndThenCarriesAllBothWays() {
        Peer rank = Peer.saying("I am of secret-", loop, relay.port());
        loop.after(Duration.ofMillis(5), () -> rank.conduit.write(Bytes.utf8("job")));
        Turns.until(loop, () -> !held.isEmpty());
        String bulk = "0123456789".repeat(500_000);
        rank.conduit.write(Bytes.utf8(bulk));

        int listener = Sockets.listenOnLoopback();
        held.getFirst().accept(Sockets.port(listener));
        Descriptors.await(listener, EpollLoop.READABLE, -1);
        Peer server = new Peer(loop, Sockets.accept(listener));
        Descriptors.close(listener);
        Turns.until(loop, () -> server.heard.length() == 18 + bulk.length());
        server.conduit.write(Bytes.utf8(bulk));
        server.conduit.closeOutput();
        Turns.until(loop, () -> rank.ended && server.ended);

        assertThat(server.heard.toString()).isEqualTo("I am of secret-job" + bulk);
        assertThat(rank.heard.toString()).isEqualTo(bulk);
    }

    @Test
    void aConnectionThatDoesNotNameTheJobStartsNothing() {
        Peer stranger = Peer.saying("x".repeat(Relay.MAX_GREETING_BYTES + 1), loop, relay.port());
        Turns.until(loop, () -> stranger.ended);
        assertThat(held).isEmpty();
    }

    @Test
    void silentConnectionsMakeWayForARank() {
        List<Peer> silent = Stream.generate(() -> Peer.saying("", loop, relay.port()))
                .limit(Relay.SPARE_CONNECTIONS + 1)
                .toList();
        Peer.saying("secret-job", loop, relay.port());
        Turns.until(loop, () -> !held.isEmpty() && silent.getFirst().ended);
        assertThat(silent).filteredOn(peer -> peer.ended).hasSize(1);
        silent.forEach(peer -> peer.conduit.close());
    }

    @Test
    void aStandInGreetsAsTheRankAndCountsAsClosedOnceTheServerHasLetGo() {
        relay.standIn(7, new Greeting(Bytes.latin1("hi secret-job\0\0\0\0\1 v4"), "secret-job"));
        int listener = Sockets.listenOnLoopback();
        held.getFirst().accept(Sockets.port(listener));
        Descriptors.await(listener, EpollLoop.READABLE, -1);
        Peer server = new Peer(loop, Sockets.accept(listener));
        Descriptors.close(listener);
        Turns.until(loop, () -> server.ended);
        assertThat(server.heard.toString()).isEqualTo("hi secret-job\0\0\0\0\7 v4");
        assertThat(events).isEmpty();
        server.conduit.close();
        Turns.until(loop, () -> !events.isEmpty());
        assertThat(events).containsExactly("closed 7");
    }
}
