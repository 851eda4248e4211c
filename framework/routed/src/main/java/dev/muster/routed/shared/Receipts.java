package dev.muster.routed.shared;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.oob.Lane;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Tells the letters of an {@link Outbox} that are new from those that come again, and confirms them in batches. */
final class Receipts {
    private static final Duration GATHER = Duration.ofMillis(200);

    /** A stream's credits come sooner than this, so its receipts travel with them and wake nobody by themselves. */
    private static final int GATHER_BYTES = 2 << 20;

    private static final int BYTES_WORTH_JOINING = 128 << 10;

    private static final class Sender {
        final Map<Lane, Long> newest = new EnumMap<>(Lane.class);
        long unconfirmedBytes;
        Loop.@Nullable Timer due;
    }

    private final Loop loop;
    private final BiConsumer<Integer, Bytes> send;
    private final Map<Integer, Sender> senders = new HashMap<>();

    Receipts(Loop loop, BiConsumer<Integer, Bytes> send) {
        this.loop = loop;
        this.send = send;
    }

    static void read(int receiver, WireReader receipt, Outbox outbox) {
        for (Lane lane : Lane.values()) {
            outbox.confirmed(receiver, lane, receipt.number());
        }
    }

    boolean isNew(int from, Lane lane, long number, int bytes) {
        Sender sender = senders.computeIfAbsent(from, _ -> new Sender());
        boolean fresh = number > sender.newest.getOrDefault(lane, 0L);
        sender.newest.merge(lane, number, Math::max);
        sender.unconfirmedBytes += bytes;
        if (sender.unconfirmedBytes >= GATHER_BYTES) {
            confirm(from, sender);
        } else if (sender.due == null) {
            sender.due = loop.after(GATHER, () -> confirm(from, sender));
        }
        return fresh;
    }

    /** A message is about to go to this member, and a receipt can share its write. */
    void sendingTo(int member) {
        Sender sender = senders.get(member);
        if (sender != null && sender.unconfirmedBytes >= BYTES_WORTH_JOINING) {
            confirm(member, sender);
        }
    }

    private void confirm(int from, Sender sender) {
        if (sender.due != null) {
            sender.due.cancel();
            sender.due = null;
        }
        sender.unconfirmedBytes = 0;
        WireWriter receipt = new WireWriter();
        for (Lane lane : Lane.values()) {
            receipt.number(sender.newest.getOrDefault(lane, 0L));
        }
        send.accept(from, receipt.toBytes());
    }
}
