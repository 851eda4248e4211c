package dev.muster.client;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.core.WireWriter;
import dev.muster.oob.Lane;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;

/** Ends the job. Where no daemon does so, each rank is told, and ends itself. */
final class Aborts {
    private static final String ABORT = "client.abort";
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final Duration LOOK = Duration.ofMillis(10);

    private final Session session;
    private final IntConsumer exit;
    private final CompletableFuture<Boolean> othersEnded = new CompletableFuture<>();

    Aborts(Session session, IntConsumer exit) {
        this.session = session;
        this.exit = exit;
        session.router.listen(ABORT, (_, in) -> end(in.integer(), in.text()));
    }

    void abort(int status, String message) {

        String notice =
                session.describe(Ranges.of(session.rank())) + " aborted the job with status " + status + ": " + message;
        if (session.membership.abort(status, message)) {
            end(status, notice);
            return;
        }
        session.loop.post(() -> {
            Bytes order = new WireWriter().number(status).text(notice).toBytes();
            for (int rank = 0; rank < session.size(); rank++) {
                if (rank != session.rank() && session.departures.isThere(rank)) {
                    session.router.sendDirect(rank, ABORT, Lane.CONTROL, order);
                }
            }
            awaitOthers();
        });
        othersEnded
                .completeOnTimeout(false, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        System.err.println("muster: " + notice);
        end(status, notice);
    }

    private void awaitOthers() {
        for (int rank = 0; rank < session.size(); rank++) {
            if (rank != session.rank() && session.departures.isThere(rank)) {
                session.loop.after(LOOK, this::awaitOthers);
                return;
            }
        }
        othersEnded.complete(true);
    }

    private void end(int status, String notice) {
        exit.accept(status);
        session.loop.post(() -> session.fail(new MusterException(notice)));
    }
}
