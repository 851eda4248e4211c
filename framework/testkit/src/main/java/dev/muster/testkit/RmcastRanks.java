package dev.muster.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.rmcast.Channels;
import dev.muster.rmcast.Delivery;
import dev.muster.rmcast.Rmcast;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** An rmcast component, opened on every rank of a {@link TestNetwork}. Time is virtual, but other threads may post. */
public final class RmcastRanks implements AutoCloseable {
    private static final Duration STEP = Duration.ofMillis(1);
    private static final long GIVE_UP_NS = Duration.ofMinutes(1).toNanos();

    /** One rank, and all that it has heard. */
    public static final class Rank implements Channels.Listener {
        private final List<Delivery> deliveries = new ArrayList<>();
        private final List<String> failures = new ArrayList<>();
        private final List<Runnable> untaken = new ArrayList<>();
        private boolean holding;

        private Rank() {}

        @Override
        public void received(Delivery delivery, Runnable taken) {
            deliveries.add(delivery);
            if (holding) {
                untaken.add(taken);
            } else {
                taken.run();
            }
        }

        @Override
        public void failed(int channel, String problem) {
            failures.add(problem);
        }

        public List<Delivery> deliveries() {
            return List.copyOf(deliveries);
        }

        public List<String> failures() {
            return List.copyOf(failures);
        }

        /** Leaves messages untaken until {@link #resume}. */
        public void hold() {
            holding = true;
        }

        public void resume() {
            holding = false;
            untaken.forEach(Runnable::run);
            untaken.clear();
        }
    }

    private final VirtualLoop time = new VirtualLoop();
    private final Queue<Runnable> posted = new ConcurrentLinkedQueue<>();
    private final List<Rank> ranks = new ArrayList<>();
    private final List<Channels> channels = new ArrayList<>();
    private final Set<Integer> dead = new HashSet<>();
    private final TestNetwork network;

    /** The ranks form a binary tree. */
    public RmcastRanks(Rmcast component, int size, long seed, UnaryOperator<TestNode> equip) {
        network = new TestNetwork(time, TestNetwork.tree(size, member -> (member - 1) / 2), seed);
        Bytes key = Bytes.utf8(UUID.randomUUID().toString());
        for (int rank = 0; rank < size; rank++) {
            ranks.add(new Rank());
            channels.add(component.open(
                    equip.apply(new TestNode(rank, new SharedLoop())), network.messenger(rank), key, rank(rank)));
        }
    }

    public Rank rank(int rank) {
        return ranks.get(rank);
    }

    public Channels channels(int rank) {
        return channels.get(rank);
    }

    public TestNetwork network() {
        return network;
    }

    public void subscribe(int channel, int... receivers) {
        for (int receiver : receivers) {
            complete(done -> channels(receiver).subscribe(channel, done));
        }
    }

    /** Sends without waiting, and returns what a receiver should get. */
    public Delivery send(int sender, int channel, long sequence, int length) {
        byte[] body = new byte[length];
        new Random(sequence * 31 + sender).nextBytes(body);
        Delivery expected = new Delivery(channel, sender, sequence, length % 5, Bytes.wrap(body));
        channels(sender).send(channel, expected.tag(), expected.body(), () -> {});
        return expected;
    }

    public void flush(int sender) {
        complete(channels(sender)::flush);
    }

    /** Ends the rank, and tells only the witnesses. */
    public void kill(int victim, int... witnesses) {
        dead.add(victim);
        channels(victim).close();
        network.silence(victim);
        for (int witness : witnesses) {
            channels(witness).lost(victim, "killed by the test");
        }
    }

    /** Closes the rank in good order. The others hear of it one after the other, while time passes. */
    public void leave(int leaver) {
        flush(leaver);
        kill(leaver);
        for (int rank = channels.size() - 1; rank >= 0; rank--) {
            channels(rank).left(leaver);
            runFor(STEP);
        }
    }

    public void complete(Consumer<Runnable> operation) {
        int[] calls = {0};
        operation.accept(() -> calls[0]++);
        assertThat(calls[0]).as("callbacks inside the call").isZero();
        runUntil(() -> calls[0] > 0);
    }

    public void runUntil(BooleanSupplier condition) {
        long startNs = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - startNs > GIVE_UP_NS) {
                throw new AssertionError("what the test waits for did not happen");
            }
            runFor(STEP);
        }
    }

    public void runFor(Duration span) {
        for (long steps = span.dividedBy(STEP); steps > 0; steps--) {
            for (Runnable task = posted.poll(); task != null; task = posted.poll()) {
                task.run();
            }
            time.advance(STEP);
        }
    }

    @Override
    public void close() {
        for (int rank = 0; rank < channels.size(); rank++) {
            if (!dead.contains(rank)) {
                channels(rank).close();
            }
        }
    }

    private final class SharedLoop implements Loop {
        @Override
        public void post(Runnable task) {
            posted.add(task);
        }

        @Override
        public Timer after(Duration delay, Runnable task) {
            return time.after(delay, task);
        }

        @Override
        public long nowNs() {
            return time.nowNs();
        }
    }
}
