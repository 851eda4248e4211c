package dev.muster.client;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.core.WireWriter;
import dev.muster.oob.Lane;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;

/**
 * Ends the job. Where no daemon does so, each rank is told, and ends when the one that told it has. That waits until all
 * know, so that none takes another's end for a failure.
 */
final class Aborts {
    private static final String ABORT = "client.abort";
    private static final String NOTED = "client.abort.noted";
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final Session session;
    private final IntConsumer exit;
    private final BitSet unaware = new BitSet();
    private final CompletableFuture<Boolean> allKnow = new CompletableFuture<>();
    private final Map<Integer, Runnable> endings = new HashMap<>();

    Aborts(Session session, IntConsumer exit) {
        this.session = session;
        this.exit = exit;
        session.router.listen(NOTED, (from, _) -> needsNoTelling(from));
        session.router.listen(ABORT, (from, in) -> {
            int status = in.integer();
            String notice = in.text();
            Runnable ending = () -> end(status, notice);
            endings.put(from, ending);
            session.loop.after(PATIENCE, ending);
            // A rank that is about to close must not outrun the order.
            session.onRelease(ending);
            session.router.sendDirect(from, NOTED, Lane.CONTROL, Bytes.EMPTY);
        });
    }

    void abort(int status, String message) {
        String notice =
                session.describe(Ranges.of(session.rank())) + " aborted the job with status " + status + ": " + message;
        if (!session.membership.abort(status, message)) {
            System.err.println("muster: " + notice);
            session.loop.post(
                    () -> tellAll(new WireWriter().number(status).text(notice).toBytes()));
            allKnow.completeOnTimeout(false, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        }
        end(status, notice);
    }

    void linkLost(int rank) {
        Runnable ending = endings.remove(rank);
        if (ending != null) {
            ending.run();
        } else if (unaware.get(rank)) {
            needsNoTelling(rank);
        }
    }

    private void tellAll(Bytes order) {
        for (int rank = 0; rank < session.size() && session.failure() == null; rank++) {
            if (rank != session.rank() && session.departures.isThere(rank)) {
                unaware.set(rank);
                session.router.sendDirect(rank, ABORT, Lane.CONTROL, order);
            }
        }
        needsNoTelling(session.rank());
    }

    private void needsNoTelling(int rank) {
        unaware.clear(rank);
        if (unaware.isEmpty()) {
            allKnow.complete(true);
        }
    }

    private void end(int status, String notice) {
        exit.accept(status);
        session.loop.post(() -> session.fail(new MusterException(notice)));
    }
}
