package dev.muster.rmcast.tree;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Ranges;
import dev.muster.core.WireWriter;
import dev.muster.oob.Lane;
import dev.muster.rmcast.carrier.Carrier;
import dev.muster.routed.Messenger;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Sends one copy of a fragment over each branch of the tree that leads to a receiver, and past ranks that have closed. */
final class TreeCarrier implements Carrier {
    private static final String DATA = "rmcast.tree.data";
    private static final String CUT = "rmcast.tree.cut";
    private static final int FRAGMENT_BYTES = 32 << 10;
    private static final int WINDOW = 128;

    private final Loop loop;
    private final Messenger messenger;
    private final Map<Integer, String> lost = new HashMap<>();
    /** Whose fragments have passed here. They may have no link of their own to a relay that is lost. */
    private final Set<Integer> senders = new TreeSet<>();

    private Ranges closed = Ranges.NONE;
    private @Nullable Sink sink;

    TreeCarrier(Loop loop, Messenger messenger) {
        this.loop = loop;
        this.messenger = messenger;
    }

    @Override
    public int fragmentBytes() {
        return FRAGMENT_BYTES;
    }

    @Override
    public int window() {
        return WINDOW;
    }

    @Override
    public void attach(Sink sink) {
        this.sink = sink;
        messenger.listen(DATA, (_, in) -> pass(in.integer(), Ranges.read(in), Ranges.read(in), in.rest()));
        messenger.listen(CUT, (_, in) -> cut(in.integer(), in.text()));
    }

    @Override
    public void carry(Ranges receivers, Bytes fragment) {
        pass(messenger.self(), receivers, closed, fragment);
    }

    @Override
    public void left(int rank) {
        closed = closed.union(Ranges.of(rank));
        // It may have gone with fragments in its hands.
        requireNonNull(sink).repeat(receiver -> liesBeyond(rank, receiver));
    }

    @Override
    public void lost(int rank, String why) {
        lost.put(rank, why);
        for (int sender : senders) {
            tellCut(sender, rank);
        }
    }

    /** The sender names the ranks to skip, since the news that they have closed may not have come here yet. */
    private void pass(int sender, Ranges receivers, Ranges skipped, Bytes fragment) {
        senders.add(sender);
        int self = messenger.self();
        Map<Integer, Set<Integer>> byHop = new TreeMap<>();
        for (int receiver : receivers.toArray()) {
            if (receiver != self) {
                int hop = messenger.routes().nextHop(self, receiver);
                while (hop != receiver && (skipped.contains(hop) || closed.contains(hop))) {
                    hop = messenger.routes().nextHop(hop, receiver);
                }
                byHop.computeIfAbsent(hop, _ -> new TreeSet<>()).add(receiver);
            }
        }
        byHop.forEach((hop, beyond) -> {
            if (lost.containsKey(hop)) {
                tellCut(sender, hop);
            } else if (!closed.contains(hop)) {
                WireWriter out = new WireWriter().number(sender);
                Ranges.of(beyond).write(out);
                skipped.write(out);
                messenger.sendDirect(hop, DATA, Lane.BULK, out.rest(fragment).toBytes());
            }
        });
        if (receivers.contains(self)) {
            requireNonNull(sink).arrived(sender, fragment);
        }
    }

    private void tellCut(int sender, int relay) {
        String why = requireNonNull(lost.get(relay));
        if (sender == messenger.self()) {
            loop.post(() -> cut(relay, why));
        } else if (!lost.containsKey(sender)) {
            messenger.sendDirect(
                    sender,
                    CUT,
                    Lane.CONTROL,
                    new WireWriter().number(relay).text(why).toBytes());
        }
    }

    private void cut(int relay, String why) {
        String problem =
                "rank " + relay + ", which relays the messages of rank " + messenger.self() + ", is gone: " + why;
        requireNonNull(sink).cutOff(receiver -> liesBeyond(relay, receiver), problem);
    }

    private boolean liesBeyond(int relay, int receiver) {
        for (int at = messenger.self(); at != receiver; at = messenger.routes().nextHop(at, receiver)) {
            if (at == relay) {
                return true;
            }
        }
        return false;
    }
}
