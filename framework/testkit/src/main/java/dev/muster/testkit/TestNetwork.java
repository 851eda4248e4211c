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
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Daemons' messengers in memory. Each hop takes a random time, drawn from a seed; a link's lane keeps its order. */
public final class TestNetwork {
    /** One message over one link. */
    public record Hop(int from, int to, String tag) {}

    /** One message as its receiver gets it, however many hops that took. */
    public record Delivery(int from, int to, String tag, Bytes body) {}

    private record Link(int from, int to, Lane lane) {}

    private record Inbox(int member, String tag) {}

    private record Message(int sender, String tag, Lane lane, Bytes body) {}

    private static final int MAX_DELAY_NS = 5_000_000;

    private final VirtualLoop loop;
    private final Map<Inbox, List<Delivery>> early = new HashMap<>();
    private boolean keepsEarly;
    private final Map<Inbox, Messenger.Receiver> receivers = new HashMap<>();
    private final Map<Link, Long> lastArrivalNs = new HashMap<>();
    private final List<Hop> hops = new ArrayList<>();
    private final Set<Integer> silent = new HashSet<>();
    private final List<Delivery> deliveries = new ArrayList<>();
    private Routes routes;
    private IntSupplier delayNs;
    private boolean repeating;
    private boolean direct = true;
    private IntFunction<String> racks = _ -> "";

    public TestNetwork(VirtualLoop loop, Routes routes, long seed) {
        this.loop = loop;
        this.routes = routes;
        Random random = new Random(seed);
        this.delayNs = () -> random.nextInt(MAX_DELAY_NS);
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

    /** Has every hop take the same time, so that the clock counts steps. */
    public void fixDelay(int hopNs) {
        delayNs = () -> hopNs;
    }

    /** From now on, nothing reaches the member. */
    public void silence(int member) {
        silent.add(member);
    }

    /** Has every message arrive twice. */
    public void repeatEverything() {
        repeating = true;
    }

    /** Returns what has arrived so far, without the repeats. */
    public List<Delivery> deliveries() {
        return List.copyOf(deliveries);
    }

    /** Has a message wait until its tag has a receiver, as it does in a daemon. */
    public void keepEarlyMessages() {
        keepsEarly = true;
    }

    /** Hands the message to its receiver now. */
    public void inject(Delivery delivery) {
        Inbox inbox = new Inbox(delivery.to, delivery.tag);
        if (keepsEarly && (!receivers.containsKey(inbox) || early.containsKey(inbox))) {
            early.computeIfAbsent(inbox, _ -> new ArrayList<>()).add(delivery);
            return;
        }
        requireNonNull(receivers.get(inbox), delivery.tag).received(delivery.from, new WireReader(delivery.body));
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
                if (early.containsKey(new Inbox(self, tag))) {
                    loop.post(() ->
                            requireNonNull(early.remove(new Inbox(self, tag))).forEach(TestNetwork.this::inject));
                }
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
        long dueNs =
                lastArrivalNs.merge(new Link(from, to, message.lane), loop.nowNs() + delayNs.getAsInt(), Math::max);
        loop.after(Duration.ofNanos(dueNs - loop.nowNs()), () -> {
            if (!silent.contains(to)) {
                arrive.run();
            }
        });
    }

    private void deliver(int at, Message message) {
        Delivery delivery = new Delivery(message.sender, at, message.tag, message.body);
        deliveries.add(delivery);
        inject(delivery);
        if (repeating) {
            inject(delivery);
        }
    }
}
