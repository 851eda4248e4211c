package dev.muster.client;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.WireWriter;
import dev.muster.core.protocol.CreditWindow;
import dev.muster.oob.Lane;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The receiving half of tagged messages: matches them with receivers, and gives their senders room. See {@link TaggedSender}. */
final class TaggedReceiver {
    /** A wait for one message. It gets nothing if its time runs out. Compared by identity. */
    static final class Wanted {
        final int from;
        final int tag;
        final Call<Optional<Message>> call = new Call<>();
        private Loop.Timer timeout = Loop.Timer.NONE;

        Wanted(int from, int tag) {
            this.from = from;
            this.tag = tag;
        }

        private boolean accepts(int sender) {
            return from == Job.ANY || from == sender;
        }
    }

    private static final class Slot {
        /** No queue is empty. Senders take turns. */
        final LinkedHashMap<Integer, Deque<Message>> early = new LinkedHashMap<>();

        final Deque<Wanted> waiting = new ArrayDeque<>(2);
        final Set<Integer> offeredBy = new HashSet<>();
    }

    private final Session session;
    private final Map<Integer, Slot> slots = new HashMap<>();
    private final Map<Integer, CreditWindow.Acknowledger> acknowledgers = new HashMap<>();
    private final long[] creditedBytes;

    /** Senders that have run out of room, and get it back without delay. */
    private final BitSet stalled = new BitSet();

    TaggedReceiver(Session session) {
        this.session = session;
        creditedBytes = new long[session.size()];
        session.router.listen(TaggedSender.DATA, (from, in) -> {
            if (in.flag()) {
                session.router.sendDirect(from, TaggedSender.ARRIVED, Lane.CONTROL, Bytes.EMPTY);
            }
            arrived(new Message(from, in.integer(), in.rest()));
        });
        session.router.listen(TaggedSender.OFFER, (from, in) -> offered(from, in.integer()));
        session.watch(this::failHopeless);
    }

    void receive(Wanted wanted, @Nullable Duration timeout) {
        Slot slot = slot(wanted.tag);
        Message message = takeEarly(slot, wanted.from);
        MusterException problem = message == null ? hopeless(wanted) : null;
        if (message != null) {
            hand(wanted, message);
        } else if (problem != null) {
            wanted.call.fail(problem);
        } else {
            slot.waiting.add(wanted);
            pull(slot, wanted);
            if (timeout != null) {
                wanted.timeout = session.loop.after(timeout, () -> expire(wanted));
                if (!timeout.isPositive()) {
                    expire(wanted);
                }
            }
        }
        tidy(wanted.tag, slot);
    }

    /** Ends the wait with nothing, and returns whether it was still going on. */
    boolean expire(Wanted wanted) {
        Slot slot = slot(wanted.tag);
        boolean waited = slot.waiting.remove(wanted);
        tidy(wanted.tag, slot);
        if (waited) {
            wanted.timeout.cancel();
            wanted.call.succeed(Optional.empty());
        }
        return waited;
    }

    /** For a message that was taken for a handler, which was cancelled before it ran. */
    void putBack(Message message) {
        acknowledger(message.from()).consumed(-TaggedSender.cost(message.length()));
        place(message, true);
    }

    private void arrived(Message message) {
        stalled.clear(message.from());
        slot(message.tag()).offeredBy.remove(message.from());
        place(message, false);
    }

    private void place(Message message, boolean first) {
        if (session.isClosing()) {
            credit(message.from(), TaggedSender.cost(message.length()));
            return;
        }
        Slot slot = slot(message.tag());
        Wanted wanted = firstWaiting(slot, message.from());
        if (wanted != null) {
            slot.waiting.remove(wanted);
            tidy(message.tag(), slot);
            hand(wanted, message);
            return;
        }
        Deque<Message> early = slot.early.computeIfAbsent(message.from(), _ -> new ArrayDeque<>(2));
        if (first) {
            early.addFirst(message);
        } else {
            early.addLast(message);
        }
    }

    private void offered(int from, int tag) {
        stalled.set(from);
        credit(from, 0);
        Slot slot = slot(tag);
        slot.offeredBy.add(from);
        Wanted wanted = firstWaiting(slot, from);
        if (wanted != null) {
            pull(slot, wanted);
        }
    }

    private void pull(Slot slot, Wanted wanted) {
        // From every sender that fits, since one of them may have taken its offer back.
        for (Iterator<Integer> senders = slot.offeredBy.iterator(); senders.hasNext(); ) {
            int sender = senders.next();
            if (wanted.accepts(sender)) {
                senders.remove();
                session.router.sendDirect(
                        sender,
                        TaggedSender.PULL,
                        Lane.CONTROL,
                        new WireWriter().number(wanted.tag).toBytes());
            }
        }
    }

    private void hand(Wanted wanted, Message message) {
        wanted.timeout.cancel();
        wanted.call.succeed(Optional.of(message));
        credit(message.from(), TaggedSender.cost(message.length()));
    }

    private void credit(int sender, long bytes) {
        acknowledger(sender).consumed(bytes);
        if (stalled.get(sender)) {
            acknowledger(sender).flush();
        }
    }

    private CreditWindow.Acknowledger acknowledger(int sender) {
        return acknowledgers.computeIfAbsent(
                sender,
                _ -> new CreditWindow.Acknowledger(TaggedSender.WINDOW_BYTES, total -> {
                    // The message holds an increment, which is what ranks with an older jar expect.
                    Bytes increment = new WireWriter()
                            .number(total - creditedBytes[sender])
                            .toBytes();
                    creditedBytes[sender] = total;
                    session.router.sendDirect(sender, TaggedSender.CREDIT, Lane.CONTROL, increment);
                }));
    }

    private void failHopeless() {
        for (Slot slot : List.copyOf(slots.values())) {
            for (Wanted wanted : List.copyOf(slot.waiting)) {
                MusterException problem = hopeless(wanted);
                if (problem != null) {
                    slot.waiting.remove(wanted);
                    wanted.timeout.cancel();
                    wanted.call.fail(problem);
                }
            }
            // Two ranks that close must not wait for each other to receive.
            while (session.isClosing() && !slot.early.isEmpty()) {
                place(requireNonNull(takeEarly(slot, Job.ANY)), false);
            }
        }
    }

    private @Nullable MusterException hopeless(Wanted wanted) {
        if (session.unusable() != null) {
            return session.unusable();
        }
        return wanted.from == Job.ANY ? session.departures.ofAny() : session.departures.of(wanted.from);
    }

    private static @Nullable Message takeEarly(Slot slot, int from) {
        if (slot.early.isEmpty()) {
            return null;
        }
        int sender = from == Job.ANY ? requireNonNull(slot.early.firstEntry()).getKey() : from;
        Deque<Message> early = slot.early.remove(sender);
        if (early == null) {
            return null;
        }
        if (early.size() > 1) {
            slot.early.put(sender, early);
        }
        return early.remove();
    }

    private static @Nullable Wanted firstWaiting(Slot slot, int sender) {
        for (Wanted wanted : slot.waiting) {
            if (wanted.accepts(sender)) {
                return wanted;
            }
        }
        return null;
    }

    private Slot slot(int tag) {
        return slots.computeIfAbsent(tag, _ -> new Slot());
    }

    private void tidy(int tag, Slot slot) {
        if (slot.early.isEmpty() && slot.waiting.isEmpty() && slot.offeredBy.isEmpty()) {
            slots.remove(tag);
        }
    }
}
