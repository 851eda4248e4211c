package dev.muster.runtime.stacks;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.mca.Selector;
import dev.muster.routed.Routes;
import dev.muster.routed.shared.Router;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.protocol.LaunchChannel;
import dev.muster.runtime.stacks.StackMessages.FinishStacks;
import dev.muster.runtime.stacks.StackMessages.LaunchStacks;
import dev.muster.runtime.stacks.StackMessages.StacksTaken;
import dev.muster.runtime.stacks.StackMessages.TakeStacks;
import dev.muster.runtime.stacks.StackMessages.TakingStacks;
import dev.muster.stacks.Stacks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/**
 * One daemon's part in taking the stacks of a launch. It passes the request to its children, samples its own ranks, and sends
 * one merged table to its parent. A silent child is left out with all below it, and the head then asks those directly, so any
 * number of silent nodes cost two short waits.
 */
public final class StackRelay {
    /** The tag of the first message, which a daemon can know without loading any of these classes. */
    public static final String FIRST_TAG = "TakeStacks";

    private static final Duration PULSE = Duration.ofSeconds(1);

    /** A daemon is silent after this many pulses without a word. */
    private static final int MAX_MISSED = 4;

    private final Node node;
    private final Selector selector;
    private final LaunchChannel channel;
    private final IntFunction<Routes> treeOver;
    private final Supplier<List<Integer>> pids;
    private final Set<Gathering> gatherings = new LinkedHashSet<>();
    private final NodeSampler sampler;

    /** {@code pids} gives the process of each of the daemon's ranks, or 0 for one that does not run. */
    public StackRelay(
            Node node,
            Selector selector,
            LaunchChannel channel,
            IntFunction<Routes> treeOver,
            Supplier<List<Integer>> pids) {
        this.node = node;
        this.selector = selector;
        this.channel = channel;
        this.treeOver = treeOver;
        this.pids = pids;
        sampler = new NodeSampler(node);
        TypedMessenger messenger = channel.typed();
        messenger.listen(
                FinishStacks.class,
                (_, order) -> List.copyOf(gatherings).stream()
                        .filter(it -> it.order.id() == order.id())
                        .forEach(it -> it.finishSampling.run()));
        messenger.listen(TakeStacks.class, (asker, order) -> new Gathering(asker, order).start());
        messenger.listen(
                TakingStacks.class,
                (daemon, pulse) -> awaiting(pulse.id(), daemon).forEach(it -> it.missed.put(daemon, 0)));
        messenger.listen(
                StacksTaken.class,
                (daemon, answer) -> awaiting(answer.id(), daemon).forEach(it -> it.answered(daemon, answer.table())));
    }

    private List<Gathering> awaiting(int id, int daemon) {
        return gatherings.stream()
                .filter(it -> it.order.id() == id && it.missed.containsKey(daemon))
                .toList();
    }

    /** Returns what ends the sampling early. */
    private Runnable sample(StackRequest request, Consumer<List<RankObservation>> done) {
        List<Integer> processes = pids.get();
        List<Selector.Chosen<Stacks>> components = new ArrayList<>();
        try {
            if (!processes.isEmpty()) {
                selector.openAll(Frameworks.STACKS, components::add);
            }
        } catch (Refusal e) {
            done.accept(Collections.nCopies(
                    processes.size(), new RankObservation(List.of(), List.of(e.getMessage()), false)));
            return () -> {};
        }
        components.removeIf(
                it -> !request.component().isEmpty() && !request.component().equals(it.name()));
        return sampler.sample(request, components, processes, done);
    }

    /** The answer to one request, while it is put together. */
    private final class Gathering {
        private final int asker;
        private final TakeStacks order;
        private final StackTable table = new StackTable();

        /** By each daemon that is awaited, the pulses since its last word. */
        private final Map<Integer, Integer> missed = new TreeMap<>();

        private Loop.Timer nextPulse = Loop.Timer.NONE;
        private Runnable finishSampling = () -> {};
        private boolean sampled;
        private boolean askedDirectly;

        Gathering(int asker, TakeStacks order) {
            this.asker = asker;
            this.order = order;
        }

        void start() {
            gatherings.add(this);
            Ranges members = order.members();
            if (!order.alone()) {
                for (int child : treeOver.apply(members.size()).children(members.indexOf(channel.self()))) {
                    missed.put(members.get(child), 0);
                    channel.typed().send(members.get(child), order);
                }
            }
            nextPulse = node.loop().after(PULSE, this::pulse);
            finishSampling = sample(order.request(), observations -> {
                table.add(channel.self(), observations);
                sampled = true;
                review();
            });
        }

        private void pulse() {
            nextPulse = node.loop().after(PULSE, this::pulse);
            if (channel.self() != Router.HEAD) {
                tellAsker(new TakingStacks(order.id()));
            }
            missed.replaceAll((_, count) -> count + 1);
            missed.values().removeIf(count -> count >= MAX_MISSED);
            review();
        }

        void answered(int daemon, Bytes theirs) {
            missed.remove(daemon);
            table.merge(theirs);
            review();
        }

        private void review() {
            boolean isHead = channel.self() == Router.HEAD;
            if (isHead && missed.isEmpty() && !askedDirectly) {
                askedDirectly = true;
                for (int daemon : order.members()
                        .without(table.daemons().union(Ranges.of(Router.HEAD)))
                        .toArray()) {
                    missed.put(daemon, 0);
                    channel.typed().sendDirect(daemon, new TakeStacks(order.id(), order.request(), Ranges.NONE, true));
                }
            }
            if (sampled && missed.isEmpty()) {
                gatherings.remove(this);
                nextPulse.cancel();
                tellAsker(
                        isHead
                                ? new LaunchStacks(order.id(), table.encode())
                                : new StacksTaken(order.id(), table.encode()));
            }
        }

        private void tellAsker(Record message) {
            if (order.alone()) {
                channel.typed().sendDirect(asker, message);
            } else {
                channel.typed().send(asker, message);
            }
        }
    }
}
