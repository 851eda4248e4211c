package dev.muster.rmcast.carrier;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.rmcast.Channels;
import dev.muster.rmcast.Rmcast;
import dev.muster.routed.Messenger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;

/**
 * Reliable, ordered, bounded channels on top of a {@link Carrier}. It finds the subscribers, cuts messages into
 * fragments, holds senders back and repairs gaps. Its own messages go through the messenger.
 */
public final class CarriedChannels implements Channels {
    private final Context context;
    private final Listener listener;
    private final Registry registry;
    private final Map<Integer, ChannelReceiver> subscriptions = new TreeMap<>();
    private final Map<Integer, Outflow> outflows = new TreeMap<>();
    private final Map<Integer, String> failures = new HashMap<>();
    private final List<Runnable> flushes = new ArrayList<>();
    /** The rank that keeps the registry. */
    private int registrar;

    private long nextSubscription;
    private boolean closed;

    private CarriedChannels(Context context, Listener listener) {
        this.context = context;
        this.listener = listener;
        registry = new Registry(context);
    }

    /**
     * Returns what {@link Rmcast#open} is to return.
     *
     * @param name the component's, from which the messages' tag is made
     */
    public static Channels open(Node node, Messenger messenger, String name, Carrier carrier, Listener listener) {
        if (carrier.fragmentBytes() < Carrier.MIN_FRAGMENT_BYTES || carrier.window() < 1) {
            throw new IllegalArgumentException("a carrier needs fragments of " + Carrier.MIN_FRAGMENT_BYTES
                    + " bytes and a window of 1, or more; this has " + carrier.fragmentBytes() + " and "
                    + carrier.window());
        }
        String tag = Rmcast.FRAMEWORK + "." + name + ".signal";
        Context context = new Context(node, messenger, carrier, tag, node.get(Rmcast.QUEUE), new HashSet<>());
        CarriedChannels channels = new CarriedChannels(context, listener);
        carrier.attach(channels.new Arrivals());
        messenger.listen(tag, channels::signalled);
        return channels;
    }

    @Override
    public void subscribe(int channel, Runnable done) {
        if (!subscriptions.containsKey(channel) && takeUp(channel)) {
            subscriptions.put(channel, new ChannelReceiver(context.node().loop(), nextSubscription));
            context.signal(registrar, Signal.SUBSCRIBE, channel, new WireWriter().number(nextSubscription++));
        }
        ChannelReceiver subscription = subscriptions.get(channel);
        if (subscription != null) {
            subscription.whenReady(done);
        }
    }

    @Override
    public void unsubscribe(int channel) {
        ChannelReceiver subscription = subscriptions.remove(channel);
        if (subscription != null) {
            subscription.inflows.values().forEach(Inflow::leave);
            context.signal(registrar, Signal.UNSUBSCRIBE, channel, new WireWriter());
        }
    }

    @Override
    public void send(int channel, int tag, Bytes body, Runnable accepted) {
        if (!outflows.containsKey(channel) && takeUp(channel)) {
            outflows.put(channel, new Outflow(context, channel, problem -> fail(channel, problem)));
            context.signal(registrar, Signal.ANNOUNCE, channel, new WireWriter());
        }
        Outflow outflow = outflows.get(channel);
        if (outflow != null) {
            outflow.send(tag, body, accepted);
        }
    }

    @Override
    public void flush(Runnable done) {
        flushes.add(done);
        checkFlushed();
    }

    @Override
    public void left(int rank) {
        if (!closed && !context.gone().contains(rank)) {
            context.carrier().left(rank);
            forget(rank);
        }
    }

    @Override
    public void lost(int rank, String why) {
        if (closed || context.gone().contains(rank)) {
            return;
        }
        context.carrier().lost(rank, why);
        new TreeMap<>(subscriptions).forEach((channel, subscription) -> {
            if (subscription.dependsOn(rank)) {
                fail(channel, "rank " + rank + ", which sends on it, is gone: " + why);
            }
        });
        forget(rank);
    }

    @Override
    public void close() {
        closed = true;
        outflows.values().forEach(Outflow::stopPolling);
        outflows.clear();
        subscriptions.clear();
        context.carrier().close();
    }

    private boolean takeUp(int channel) {
        if (closed || failures.containsKey(channel)) {
            return false;
        }
        try {
            context.carrier().prepare();
            return true;
        } catch (Refusal refusal) {
            fail(channel, refusal.getMessage());
            return false;
        }
    }

    private void signalled(int from, WireReader in) {
        if (closed || context.gone().contains(from)) {
            return;
        }
        Signal signal = in.choice(Signal.class);
        int channel = in.integer();
        switch (signal) {
            case SUBSCRIBE -> registry.subscribe(channel, from, in.number());
            case UNSUBSCRIBE -> registry.unsubscribe(channel, from);
            case ANNOUNCE -> registry.announce(channel, from);
            case REGISTER_AGAIN -> {
                registrar = Math.max(registrar, from);
                registerAll();
                context.signal(from, Signal.COUNTED, 0, new WireWriter());
            }
            case COUNTED -> registry.counted(from);
            case RECEIVERS, STATUS, LEAVE -> toSender(signal, channel, from, in);
            case START -> started(channel, from, Start.read(in));
            case SENDERS, POLL -> toReceiver(signal, channel, from, in);
            case BROKEN -> {
                if (subscriptions.containsKey(channel)) {
                    fail(channel, in.text());
                }
            }
        }
        checkFlushed();
    }

    private void toSender(Signal signal, int channel, int from, WireReader in) {
        Outflow outflow = outflows.get(channel);
        if (outflow == null) {
            // A new receiver waits to hear from each sender, so from one that has failed too.
            while (signal == Signal.RECEIVERS && !in.atEnd()) {
                tellBroken(in.integer(), channel);
                in.number();
            }
        } else if (signal == Signal.RECEIVERS) {
            outflow.takeOn(in);
        } else if (signal == Signal.STATUS) {
            outflow.reported(from, Status.read(in));
        } else {
            outflow.left(from, in.number());
        }
    }

    private void toReceiver(Signal signal, int channel, int from, WireReader in) {
        ChannelReceiver subscription = subscriptions.get(channel);
        if (subscription == null || subscription.number != in.number()) {
            return;
        }
        if (signal == Signal.POLL) {
            requireNonNull(subscription.inflows.get(from)).polled(in.number());
        } else {
            List<Integer> senders = in.list(WireReader::integer);
            senders.removeIf(context.gone()::contains);
            subscription.registered(senders);
        }
    }

    private void started(int channel, int sender, Start start) {
        ChannelReceiver subscription = subscriptions.get(channel);
        if (subscription != null && subscription.number == start.subscription()) {
            subscription.started(sender, new Inflow(context, channel, sender, start, listener));
        } else {
            context.signal(sender, Signal.LEAVE, channel, new WireWriter().number(start.subscription()));
        }
    }

    private void fail(int channel, String problem) {
        if (failures.putIfAbsent(channel, problem) != null) {
            return;
        }
        unsubscribe(channel);
        Outflow outflow = outflows.remove(channel);
        if (outflow != null) {
            outflow.stopPolling();
            outflow.receivers().forEach(receiver -> tellBroken(receiver, channel));
        }
        context.node().loop().post(() -> listener.failed(channel, problem));
        checkFlushed();
    }

    private void tellBroken(int receiver, int channel) {
        context.signal(receiver, Signal.BROKEN, channel, new WireWriter().text(requireNonNull(failures.get(channel))));
    }

    private void forget(int rank) {
        boolean wasRegistrar = rank == registrar;
        context.gone().add(rank);
        while (context.gone().contains(registrar)) {
            registrar++;
        }
        registry.gone(rank);
        subscriptions.values().forEach(subscription -> subscription.forget(rank));
        outflows.values().forEach(outflow -> outflow.drop(rank));
        if (wasRegistrar && awaitsRegistry()) {
            registerAll();
        }
        checkFlushed();
    }

    private boolean awaitsRegistry() {
        return !subscriptions.values().stream().allMatch(ChannelReceiver::isReady)
                || !outflows.values().stream().allMatch(Outflow::isRegistered);
    }

    private void registerAll() {
        outflows.keySet().forEach(channel -> context.signal(registrar, Signal.ANNOUNCE, channel, new WireWriter()));
        subscriptions.forEach((channel, subscription) ->
                context.signal(registrar, Signal.SUBSCRIBE, channel, new WireWriter().number(subscription.number)));
    }

    private void checkFlushed() {
        if (!flushes.isEmpty() && outflows.values().stream().allMatch(Outflow::isFlushed)) {
            flushes.forEach(context.node().loop()::post);
            flushes.clear();
        }
    }

    private final class Arrivals implements Carrier.Sink {
        @Override
        public void arrived(int sender, Bytes bytes) {
            Fragment fragment = Fragment.read(new WireReader(bytes));
            ChannelReceiver subscription = subscriptions.get(fragment.channel());
            Inflow inflow = subscription == null ? null : subscription.inflows.get(sender);
            if (inflow != null) {
                inflow.arrived(fragment);
            }
        }

        @Override
        public void repeat(IntPredicate receivers) {
            for (Outflow outflow : outflows.values()) {
                if (outflow.receivers().stream().anyMatch(receivers::test)) {
                    outflow.repeatAll();
                }
            }
        }

        @Override
        public void cutOff(IntPredicate receivers, String problem) {
            Map.copyOf(outflows).forEach((channel, outflow) -> {
                if (outflow.receivers().stream().anyMatch(receivers::test)) {
                    fail(channel, problem);
                }
            });
        }
    }
}
