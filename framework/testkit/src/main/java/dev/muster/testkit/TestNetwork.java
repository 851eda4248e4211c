package dev.muster.testkit;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.WireReader;
import dev.muster.oob.Lane;
import dev.muster.routed.Messenger;
import dev.muster.routed.Routes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Daemons' messengers in memory. Each hop takes a random time, drawn from a seed; a link's lane keeps its order. */
public final class TestNetwork {
    /** One message over one link. */
    public record Hop(int from, int to, String tag) {}

    private record Link(int from, int to, Lane lane) {}

    private record Inbox(int member, String tag) {}

    private record Message(int sender, String tag, Lane lane, Bytes body) {}

    private static final int MAX_DELAY_NS = 5_000_000;

    private final VirtualLoop loop;
    private final Random random;
    private final Map<Inbox, Messenger.Receiver> receivers = new HashMap<>();
    private final Map<Link, Long> lastArrivalNs = new HashMap<>();
    private final List<Hop> hops = new ArrayList<>();
    private Routes routes;
    private boolean direct = true;
    private IntFunction<String> racks = _ -> "";

    public TestNetwork(VirtualLoop loop, Routes routes, long seed) {
        this.loop = loop;
        this.routes = routes;
        this.random = new Random(seed);
    }

    /** Returns the tree in which member {@code m}, from 1, has the parent {@code parentOf(m)}. */
    public static Routes tree(int size, IntUnaryOperator parentOf) {
        int[] parents = IntStream.range(1, size).map(parentOf).toArray();
        return new Routes() {
            @Override
            public int size() {
                return size;
            }

            @Override
            public int parent(int member) {
                return parents[member - 1];
            }

            @Override
            public int[] children(int member) {
                return IntStream.range(1, size).filter(m -> parent(m) == member).toArray();
            }
        };
    }

    /** Has every message follow the tree, as over oob-stdio. */
    public void forbidDirect() {
        direct = false;
    }

    public void useRacks(IntFunction<String> rackOfMember) {
        racks = rackOfMember;
    }

    public void reroute(Routes routes) {
        this.routes = routes;
    }

    /** Returns every hop so far, in the order of sending. */
    public List<Hop> hops() {
        return List.copyOf(hops);
    }

    public Messenger messenger(int self) {
        return new Messenger() {
            @Override
            public int self() {
                return self;
            }

            @Override
            public Routes routes() {
                return routes;
            }

            @Override
            public void listen(String tag, Receiver receiver) {
                assertThat(receivers.put(new Inbox(self, tag), receiver))
                        .as("earlier receiver of %s", tag)
                        .isNull();
            }

            @Override
            public void send(int to, String tag, Lane lane, Bytes body) {
                loop.post(() -> route(self, to, new Message(self, tag, lane, body)));
            }

            @Override
            public void sendDirect(int to, String tag, Lane lane, Bytes body) {
                Message message = new Message(self, tag, lane, body);
                if (to == self || !direct) {
                    send(to, tag, lane, body);
                } else {
                    loop.post(() -> cross(self, to, message, () -> deliver(to, message)));
                }
            }

            @Override
            public boolean reachesAnyPeer() {
                return direct;
            }

            @Override
            public String rackOf(int member) {
                return racks.apply(member);
            }

            @Override
            public void broadcast(String tag, Lane lane, Bytes body) {
                loop.post(() -> spread(self, new Message(self, tag, lane, body)));
            }
        };
    }

    private void route(int at, int to, Message message) {
        if (at == to) {
            deliver(at, message);
        } else {
            int next = routes.nextHop(at, to);
            cross(at, next, message, () -> route(next, to, message));
        }
    }

    private void spread(int at, Message message) {
        for (int child : routes.children(at)) {
            cross(at, child, message, () -> spread(child, message));
        }
        deliver(at, message);
    }

    private void cross(int from, int to, Message message, Runnable arrive) {
        hops.add(new Hop(from, to, message.tag));
        long dueNs = lastArrivalNs.merge(
                new Link(from, to, message.lane), loop.nowNs() + random.nextInt(MAX_DELAY_NS), Math::max);
        loop.after(Duration.ofNanos(dueNs - loop.nowNs()), arrive);
    }

    private void deliver(int at, Message message) {
        requireNonNull(receivers.get(new Inbox(at, message.tag)), message.tag)
                .received(message.sender, new WireReader(message.body));
    }
}
