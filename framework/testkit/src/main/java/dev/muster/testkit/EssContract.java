package dev.muster.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.ProcessName;
import dev.muster.core.Ranges;
import dev.muster.ess.Ess;
import dev.muster.ess.Membership;
import dev.muster.oob.Lane;
import dev.muster.oob.Transport;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What every ess component does. */
public abstract class EssContract {
    protected abstract Ess component();

    /** Returns the surroundings of each rank of one job, in the order of their ranks. */
    protected abstract List<Node> ranks();

    /** Opens every rank, in a list that the caller closes. */
    private List<Membership> open() {
        List<Membership> members = new ArrayList<>();
        for (Node node : ranks()) {
            assertThat(component().declines(node)).isEmpty();
            members.add(component().open(node));
        }
        return members;
    }

    @Test
    public void ranksAgreeOnTheJobAndDifferInRank() {
        List<Membership> members = open();
        Membership first = members.getFirst();
        assertThat(first.key().length()).isGreaterThanOrEqualTo(16);
        for (int rank = 0; rank < members.size(); rank++) {
            Membership member = members.get(rank);
            assertThat(member.rank()).isEqualTo(rank);
            assertThat(member.key()).isEqualTo(first.key());
            assertThat(member.namespace().size()).isEqualTo(members.size());
            assertThat(member.namespace().name()).isEqualTo(first.namespace().name());
            assertThat(member.namespace().nodes()).isEqualTo(first.namespace().nodes());
            assertThat(member.namespace().map().blocks())
                    .isEqualTo(first.namespace().map().blocks());
        }
        members.forEach(Membership::close);
    }

    @Test
    public void everyRankLearnsWhereEachListens() {
        List<Membership> members = open();
        List<Transport> ends = members.stream().map(EssContract::transportOf).toList();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<CompletableFuture<IntFunction<Bytes>>> tables = members.stream()
                    .map(member ->
                            CompletableFuture.supplyAsync(() -> member.contacts(ends.get(member.rank())), threads))
                    .toList();
            for (CompletableFuture<IntFunction<Bytes>> table : tables) {
                assertThat(IntStream.range(0, members.size()).mapToObj(table.join()))
                        .doesNotHaveDuplicates()
                        .containsExactlyElementsOf(
                                ends.stream().map(Transport::contact).toList());
            }
        }
        members.forEach(Membership::close);
    }

    @Test
    public void closingTwiceIsHarmlessAndNoLoss() {
        List<String> heard = new ArrayList<>();
        for (Membership member : open()) {
            member.watch(new Membership.Listener() {
                @Override
                public void daemonLost(String reason) {
                    heard.add(reason);
                }

                @Override
                public void ranksLost(Ranges ranks, String reason) {
                    heard.add(reason);
                }
            });
            member.close();
            member.close();
        }
        assertThat(heard).isEmpty();
    }

    /** Listens on the port that the settings name, or else on one of its own choice. */
    private static Transport transportOf(Membership member) {
        int port = Integer.parseInt(member.settings().getOrDefault("oob_tcp_static_ports", "0"));
        return new Listening(member.namespace().hostOf(member.rank()), port == 0 ? 40_000 + member.rank() : port);
    }

    private record Listening(String ownHost, int ownPort) implements Transport {
        @Override
        public Bytes contact() {
            return contactAt(ownHost, ownPort).orElseThrow();
        }

        @Override
        public Optional<Bytes> contactAt(String host, int port) {
            return Optional.of(Bytes.utf8(host + ":" + port));
        }

        @Override
        public boolean reachesAnyPeer() {
            return true;
        }

        @Override
        public void learn(ProcessName peer, Bytes contact) {
            throw new AssertionError("an ess only asks for contacts");
        }

        @Override
        public void send(ProcessName peer, Lane lane, Bytes frame) {
            throw new AssertionError("an ess only asks for contacts");
        }

        @Override
        public void close() {
            throw new AssertionError("an ess only asks for contacts");
        }
    }

    /** Returns a node with variables written as {@code A=1 B=2}, of which the later wins. */
    protected static TestNode nodeWith(String variables) {
        TestNode node = new TestNode(0, new VirtualLoop());
        for (String variable : variables.strip().split(" +", -1)) {
            String[] parts = variable.split("=", 2);
            node.withVariable(parts[0], parts[1]);
        }
        return node;
    }

    /** Returns the hosts of all ranks, with a space between. */
    protected static String hostsOf(Membership member) {
        return IntStream.range(0, member.namespace().size())
                .mapToObj(member.namespace()::hostOf)
                .collect(Collectors.joining(" "));
    }
}
