package dev.muster.rmcast.carrier;

import dev.muster.core.Loop;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A rank's receiving end of a channel. It is ready once every sender that came before it has taken it on. */
final class ChannelReceiver {
    final long number;
    final Map<Integer, Inflow> inflows = new TreeMap<>();

    private final Loop loop;
    private final List<Runnable> waiting = new ArrayList<>();
    private final Set<Integer> awaited = new HashSet<>();
    private boolean registered;

    ChannelReceiver(Loop loop, long number) {
        this.loop = loop;
        this.number = number;
    }

    void whenReady(Runnable done) {
        waiting.add(done);
        check();
    }

    void registered(List<Integer> senders) {
        registered = true;
        awaited.addAll(senders);
        awaited.removeAll(inflows.keySet());
        check();
    }

    void started(int sender, Inflow inflow) {
        inflows.put(sender, inflow);
        awaited.remove(sender);
        check();
    }

    boolean dependsOn(int rank) {
        return inflows.containsKey(rank) || awaited.contains(rank);
    }

    void forget(int sender) {
        inflows.remove(sender);
        awaited.remove(sender);
        check();
    }

    boolean isReady() {
        return registered && awaited.isEmpty();
    }

    private void check() {
        if (isReady()) {
            waiting.forEach(loop::post);
            waiting.clear();
        }
    }
}
