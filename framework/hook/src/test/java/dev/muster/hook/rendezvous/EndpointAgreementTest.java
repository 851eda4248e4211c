package dev.muster.hook.rendezvous;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.core.Namespace;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.TaskMap;
import dev.muster.hook.HookedLaunch;
import dev.muster.hook.shared.Agreement;
import java.lang.reflect.Proxy;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.slf4j.helpers.NOPLogger;

/** Addresses of loopback stand in for those of two hosts. Rank 0's host can be reached only at {@link #OPEN}. */
class EndpointAgreementTest {
    private static final InetAddress OPEN = InetAddress.ofLiteral("127.0.0.2");
    private static final InetAddress CLOSED = InetAddress.ofLiteral("127.0.0.3");

    private final Map<String, String> parameters = new HashMap<>();
    private final Map<String, InetAddress> names = new HashMap<>();
    private final List<Agreement> opened = new ArrayList<>();
    private final List<RendezvousInfo> endpoints = new ArrayList<>();
    private List<InetAddress> own = List.of(CLOSED, OPEN);
    private Ranges ranks = Ranges.below(2);

    private record Launch(Ranges ranks, int epoch, OptionalInt maxRestarts) implements HookedLaunch {
        @Override
        public Namespace namespace() {
            return new Namespace("test", List.of("a", "b"), TaskMap.of(0, 1), List.of(2), 2);
        }

        @Override
        public void warn(String text) {}
    }

    private final class Loopback extends HostNetwork {
        Loopback(Node node) {
            super(node);
        }

        @Override
        void inBackground(Runnable task) {
            Thread.startVirtualThread(task);
        }

        @Override
        List<InetAddress> addresses() {
            return own;
        }

        @Override
        List<InetAddress> resolve(String name) {
            return Optional.ofNullable(names.get(name)).stream().toList();
        }

        @Override
        Optional<String> interfaceOf(InetAddress address) {
            return Optional.of("eth1");
        }

        @Override
        InetSocketAddress listeningAddress(int port) {
            return new InetSocketAddress(OPEN, port);
        }
    }

    private Agreement open(int position) {
        Node node = (Node) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Node.class},
                (_, method, arguments) -> switch (method.getName()) {
                    case "get" -> valueOf((Parameter<?>) arguments[0]);
                    case "random" -> Bytes.utf8("token " + opened.size());
                    case "log" -> NOPLogger.NOP_LOGGER;
                    default -> position == 0 ? "a" : "b";
                });
        opened.add(new EndpointAgreement(
                Rendezvous.of("x", "X"),
                node,
                new Launch(ranks, 0, OptionalInt.empty()),
                new Loopback(node),
                new BitSet(),
                endpoints::add));
        return opened.getLast();
    }

    private Object valueOf(Parameter<?> parameter) {
        return parameter.parse(parameters.getOrDefault(parameter.name(), parameter.defaultText()), "the test");
    }

    private void agree() throws Exception {
        Agreement first = open(0);
        Agreement second = open(1);
        Bytes decision = first.decide(Map.of("b", second.answer(first.propose())));
        first.apply(decision, List.of());
        second.apply(decision, List.of());
    }

    @AfterEach
    void close() throws Exception {
        for (Agreement agreement : opened) {
            agreement.close();
        }
    }

    @Test
    void bothTakeTheAddressThatAnswersAlthoughTheNameHasAnother() throws Exception {
        names.put("a", CLOSED);
        agree();
        int port = endpoints.getFirst().port();
        assertThat(endpoints)
                .map(info -> info.address() + ":" + info.port())
                .containsExactly("127.0.0.2:" + port, "127.0.0.2:" + port);
        assertThat(endpoints)
                .allMatch(endpoint -> endpoint.interfaceIfNameMisleads().isPresent());
        names.put("a", OPEN);
        assertThat(endpoints.getFirst().interfaceIfNameMisleads()).isEmpty();
    }

    @Test
    void thePortIsHeldAndRankZeroCanListenThere() throws Exception {
        agree();
        InetSocketAddress address =
                new InetSocketAddress(OPEN, endpoints.getFirst().port());
        try (ServerSocketChannel stranger = ServerSocketChannel.open();
                ServerSocketChannel rank = ServerSocketChannel.open()) {
            stranger.setOption(StandardSocketOptions.SO_REUSEADDR, false);
            assertThatThrownBy(() -> stranger.bind(address)).isInstanceOf(BindException.class);
            rank.setOption(StandardSocketOptions.SO_REUSEADDR, true).bind(address);

            parameters.put("hook_x_port", Integer.toString(address.getPort()));
            assertThatThrownBy(this::agree).isInstanceOf(Refusal.class).hasMessageContaining("hook_x_port");
        }
    }

    @Test
    void aGivenPortIsRefusedToASecondJobBeforeRankZeroListens() throws Exception {
        agree();
        parameters.put("hook_x_port", Integer.toString(endpoints.getFirst().port()));
        close();
        agree();
        assertThatThrownBy(this::agree).hasMessageContainingAll("cannot have port", "hook_x_port");
        close();
        agree();
    }

    @Test
    void anotherServerAtTheAddressIsNotTakenForRankZerosHost() throws Exception {
        ProbeServer server;
        InetSocketAddress address;
        try (SocketChannel held = SocketChannel.open().setOption(StandardSocketOptions.SO_REUSEADDR, true)) {
            address = (InetSocketAddress)
                    held.bind(new InetSocketAddress(OPEN, 0)).getLocalAddress();
            server = new ProbeServer(address, Bytes.utf8("theirs"), Thread::startVirtualThread);
        }
        Probe probe = new Probe(Bytes.utf8("ours"));
        assertThat(probe.run(List.of(OPEN), address.getPort())).isEmpty();
        assertThat(probe.problemOf(OPEN)).isEqualTo("127.0.0.2: something else answers");
        server.close();
    }

    @Test
    void aHostThatCannotBeReachedIsRefusedWithTheAddressesTried() {
        own = List.of(CLOSED);
        assertThatThrownBy(this::agree).hasMessageContainingAll("host a cannot be reached", "127.0.0.3: ", "firewall");
        own = List.of();
        assertThatThrownBy(this::agree).hasMessageContaining("no address but loopback");
    }

    @Test
    void aGivenNameIsPassedOnOnceItIsFoundToWork() throws Exception {
        parameters.put("hook_x_address", "a-ib");
        assertThatThrownBy(this::agree).hasMessageContainingAll("does not resolve", "hook_x_address");
        names.put("a-ib", OPEN);
        agree();
        assertThat(endpoints).map(RendezvousInfo::address).containsExactly("a-ib", "a-ib");
        parameters.put("hook_x_address", "a-ib:29500");
        assertThatThrownBy(this::agree).hasMessageContaining("without a port");
    }

    @Test
    void aRankThatRestartsAloneIsRefused() {
        ranks = Ranges.of(1);
        assertThatThrownBy(this::agree).hasMessageContainingAll("only rank 1", "errmgr autor");
    }
}
