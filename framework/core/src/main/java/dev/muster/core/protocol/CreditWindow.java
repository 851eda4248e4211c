package dev.muster.core.protocol;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongConsumer;

/**
 * The sender's side of flow control: it stays within a window of its slowest receiver. Amounts are in any one unit, such as
 * bytes or chunks, and are counted from the start of the stream, so a repeated acknowledgement does no harm.
 */
public final class CreditWindow {
    private final long size;
    private final Map<Integer, Long> consumedBy = new HashMap<>();
    /** How many receivers stand at each amount, which finds the slowest of thousands quickly. */
    private final NavigableMap<Long, Integer> receiversAt = new TreeMap<>();

    private long sent;

    /** The sender may be {@code size} ahead. Receivers have any numbers that the sender likes. */
    public CreditWindow(long size, int... receivers) {
        this.size = size;
        for (int receiver : receivers) {
            place(receiver, 0);
        }
    }

    /** Whether more may be sent. The last piece may pass the window. With no receiver left it is closed. */
    public boolean isOpen() {
        return hasReceivers() && sent - receiversAt.firstKey() < size;
    }

    public boolean hasReceivers() {
        return !receiversAt.isEmpty();
    }

    /** Counts what has just been sent. */
    public void sent(long amount) {
        sent += amount;
    }

    public long totalSent() {
        return sent;
    }

    /** Takes what a receiver's {@link Acknowledger} has sent. */
    public void acknowledged(int receiver, long total) {
        if (total > consumedBy.getOrDefault(receiver, Long.MAX_VALUE)) {
            remove(receiver);
            place(receiver, total);
        }
    }

    /** Adds a receiver that gets only what is sent from now on. Its totals must include what was sent before. */
    public void add(int receiver) {
        remove(receiver);
        place(receiver, sent);
    }

    /** Stops waiting for a receiver that is gone or wants no more. */
    public void remove(int receiver) {
        Long consumed = consumedBy.remove(receiver);
        if (consumed != null) {
            receiversAt.computeIfPresent(consumed, (_, count) -> count == 1 ? null : count - 1);
        }
    }

    private void place(int receiver, long consumed) {
        consumedBy.put(receiver, consumed);
        receiversAt.merge(consumed, 1, Integer::sum);
    }

    /** The receiver's side. It acknowledges a quarter of the window at a time, which keeps the messages few. */
    public static final class Acknowledger {
        private final long step;
        private final LongConsumer send;
        private long consumed;
        private long acknowledged;

        /** {@code send} brings the total to the sender's {@link CreditWindow#acknowledged}. */
        public Acknowledger(long windowSize, LongConsumer send) {
            this.step = Math.max(1, windowSize / 4);
            this.send = send;
        }

        /** Counts what the receiver no longer holds. */
        public void consumed(long amount) {
            consumed += amount;
            if (consumed - acknowledged >= step) {
                flush();
            }
        }

        /** Acknowledges at once whatever has been consumed since the last time. */
        public void flush() {
            if (consumed > acknowledged) {
                acknowledged = consumed;
                send.accept(consumed);
            }
        }

        public long totalConsumed() {
            return consumed;
        }
    }
}
