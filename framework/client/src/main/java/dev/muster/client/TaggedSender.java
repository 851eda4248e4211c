package dev.muster.client;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.WireWriter;
import dev.muster.core.protocol.CreditWindow;
import dev.muster.oob.Lane;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The sending half of tagged messages. A message goes while less than a window of this rank's lies unreceived at its
 * receiver. Past that it stays here and is offered, and a receiver that waits for its tag asks for it.
 */
final class TaggedSender {
    static final String DATA = "client.m";
    static final String OFFER = "client.offer";
    static final String PULL = "client.pull";
    static final String CREDIT = "client.credit";
    static final String ARRIVED = "client.arrived";
    static final int WINDOW_BYTES = 8 << 20;

    /** From here, waiting until the caller's array has arrived is quicker than copying it. */
    static final int LEND_FROM_BYTES = 256 << 10;

    /** About what a waiting message takes besides its bytes, so that empty ones are bounded too. */
    private static final int OVERHEAD_BYTES = 256;

    /** Compared by identity. */
    static final class Parcel {
        final int to;
        final int tag;
        final Bytes body;

        /** The body is the caller's array, so it counts as sent only once it has arrived. */
        final boolean lent;

        final Call<Boolean> sent = new Call<>();

        Parcel(int to, int tag, Bytes body, boolean lent) {
            this.lent = lent;
            this.to = to;
            this.tag = tag;
            this.body = body;
        }
    }

    private static final class Flow {
        final CreditWindow window;
        long creditedBytes;
        final Deque<Parcel> lent = new ArrayDeque<>(1);

        /** No queue is empty. */
        final LinkedHashMap<Integer, Deque<Parcel>> heldByTag = new LinkedHashMap<>();

        Flow(int to) {
            window = new CreditWindow(WINDOW_BYTES, to);
        }
    }

    private final Session session;
    private final Map<Integer, Flow> flows = new HashMap<>();
    private int heldCount;
    private @Nullable Runnable whenEmpty;

    TaggedSender(Session session) {
        this.session = session;
        session.router.listen(CREDIT, (from, in) -> credited(from, in.number()));
        session.router.listen(PULL, (from, in) -> releaseOne(from, in.integer()));
        session.router.listen(ARRIVED, (from, _) -> {
            Parcel parcel = flow(from).lent.poll();
            if (parcel != null) {
                parcel.sent.succeed(true);
            }
        });
        session.watch(this::failHopeless);
    }

    static long cost(int length) {
        return (long) length + OVERHEAD_BYTES;
    }

    void send(Parcel parcel) {
        MusterException problem = session.unusable() != null ? session.unusable() : session.departures.of(parcel.to);
        Flow flow = flow(parcel.to);
        if (problem != null) {
            parcel.sent.fail(problem);
        } else if (flow.window.isOpen()) {
            transmit(flow, parcel);
        } else {
            Deque<Parcel> held = flow.heldByTag.computeIfAbsent(parcel.tag, _ -> new ArrayDeque<>());
            held.add(parcel);
            heldCount++;
            if (held.size() == 1) {
                offer(parcel.to, parcel.tag);
            }
        }
    }

    /** Returns whether it had not gone yet. */
    boolean withdraw(Parcel parcel) {
        Flow flow = flow(parcel.to);
        Deque<Parcel> held = flow.heldByTag.get(parcel.tag);
        if (held == null || !held.remove(parcel)) {
            return false;
        }
        if (held.isEmpty()) {
            flow.heldByTag.remove(parcel.tag);
        }
        noLongerHeld(1);
        return true;
    }

    void whenEmpty(Runnable task) {
        whenEmpty = task;
        noLongerHeld(0);
    }

    private void credited(int to, long bytes) {
        Flow flow = flow(to);
        flow.creditedBytes += bytes;
        flow.window.acknowledged(to, flow.creditedBytes);
        while (flow.window.isOpen() && !flow.heldByTag.isEmpty()) {
            releaseOne(to, requireNonNull(flow.heldByTag.firstEntry()).getKey());
        }
    }

    private void releaseOne(int to, int tag) {
        Flow flow = flow(to);
        Deque<Parcel> held = flow.heldByTag.remove(tag);
        if (held != null) {
            transmit(flow, held.remove());
            if (!held.isEmpty()) {
                flow.heldByTag.put(tag, held);
                offer(to, tag);
            }
            noLongerHeld(1);
        }
    }

    private void transmit(Flow flow, Parcel parcel) {
        flow.window.sent(cost(parcel.body.length()));
        session.router.sendDirect(
                parcel.to,
                DATA,
                Lane.BULK,
                new WireWriter()
                        .flag(parcel.lent)
                        .number(parcel.tag)
                        .rest(parcel.body)
                        .toBytes());
        if (parcel.lent) {
            flow.lent.add(parcel);
        } else {
            parcel.sent.succeed(true);
        }
    }

    private void offer(int to, int tag) {
        session.router.sendDirect(
                to, OFFER, Lane.BULK, new WireWriter().number(tag).toBytes());
    }

    private void failHopeless() {
        flows.forEach((to, flow) -> {
            if (flow.heldByTag.isEmpty() && flow.lent.isEmpty()) {
                return;
            }
            MusterException problem = session.failure() != null ? session.failure() : session.departures.of(to);
            while (problem != null && !flow.lent.isEmpty()) {
                flow.lent.remove().sent.fail(problem);
            }
            while (problem != null && !flow.heldByTag.isEmpty()) {
                Deque<Parcel> held =
                        requireNonNull(flow.heldByTag.pollFirstEntry()).getValue();
                held.forEach(parcel -> parcel.sent.fail(problem));
                noLongerHeld(held.size());
            }
        });
    }

    private void noLongerHeld(int count) {
        heldCount -= count;
        if (heldCount == 0 && whenEmpty != null) {
            session.loop.post(whenEmpty);
            whenEmpty = null;
        }
    }

    private Flow flow(int to) {
        return flows.computeIfAbsent(to, Flow::new);
    }
}
