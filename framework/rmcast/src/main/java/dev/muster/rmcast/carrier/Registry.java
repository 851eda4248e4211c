package dev.muster.rmcast.carrier;

import dev.muster.core.WireWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Introduces each channel's senders and receivers to each other, so that no other rank need hear of it. The lowest rank
 * that is left keeps it. One that inherits it answers nobody until every rank has said again what it sends and receives.
 */
final class Registry {
    /** @param receivers the number of each one's subscription, which tells it from an earlier one of the same rank */
    private record Members(Set<Integer> senders, Map<Integer, Long> receivers) {}

    private final Context context;
    private final Map<Integer, Members> channels = new TreeMap<>();
    private final Set<Integer> uncounted = new HashSet<>();
    private boolean inUse;

    Registry(Context context) {
        this.context = context;
    }

    void subscribe(int channel, int receiver, long subscription) {
        Members members = members(channel);
        members.receivers.put(receiver, subscription);
        if (uncounted.isEmpty()) {
            for (int sender : members.senders) {
                tellReceivers(channel, sender, Map.of(receiver, subscription));
            }
            tellSenders(channel, receiver, subscription);
        }
    }

    void unsubscribe(int channel, int receiver) {
        Members members = channels.get(channel);
        if (members != null) {
            members.receivers.remove(receiver);
        }
    }

    void announce(int channel, int sender) {
        Members members = members(channel);
        members.senders.add(sender);
        if (uncounted.isEmpty()) {
            tellReceivers(channel, sender, members.receivers);
        }
    }

    void counted(int rank) {
        if (uncounted.remove(rank) && uncounted.isEmpty()) {
            channels.forEach((channel, members) -> {
                members.senders.forEach(sender -> tellReceivers(channel, sender, members.receivers));
                members.receivers.forEach((receiver, subscription) -> tellSenders(channel, receiver, subscription));
            });
        }
    }

    void gone(int rank) {
        for (Members members : channels.values()) {
            members.senders.remove(rank);
            members.receivers.remove(rank);
        }
        counted(rank);
    }

    private void tellReceivers(int channel, int sender, Map<Integer, Long> receivers) {
        WireWriter list = new WireWriter();
        receivers.forEach((rank, subscription) -> list.number(rank).number(subscription));
        context.signal(sender, Signal.RECEIVERS, channel, list);
    }

    private void tellSenders(int channel, int receiver, long subscription) {
        List<Integer> senders = new ArrayList<>(members(channel).senders);
        senders.removeIf(sender -> sender == receiver);
        WireWriter list = new WireWriter().number(subscription).list(senders, (out, sender) -> out.number(sender));
        context.signal(receiver, Signal.SENDERS, channel, list);
    }

    private Members members(int channel) {
        if (!inUse && context.messenger().self() > 0) {
            requestRegistrations();
        }
        inUse = true;
        return channels.computeIfAbsent(channel, _ -> new Members(new TreeSet<>(), new TreeMap<>()));
    }

    private void requestRegistrations() {
        for (int rank = context.messenger().self();
                rank < context.messenger().routes().size();
                rank++) {
            if (!context.gone().contains(rank)) {
                uncounted.add(rank);
                context.signal(rank, Signal.REGISTER_AGAIN, 0, new WireWriter());
            }
        }
    }
}
