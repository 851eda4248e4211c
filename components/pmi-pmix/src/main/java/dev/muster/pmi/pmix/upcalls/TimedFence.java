package dev.muster.pmi.pmix.upcalls;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.server.Modex;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * One node's part in a fence that any node may stop waiting for. A node that has done so still counts as come, so if one has a
 * time limit, a second fence asks whether all have waited. It thus succeeds on every node or on none. It runs on the loop.
 */
final class TimedFence {
    private static final Modex TIMED_OUT = new Modex(Library.TIMEOUT, Bytes.EMPTY);
    private static final Bytes GAVE_UP = Bytes.utf8("!");

    /** A fence among the same nodes, which replies with all of their contributions, joined. */
    interface Exchange {
        void run(String series, Bytes contribution, Consumer<Modex> reply);
    }

    private final Exchange exchange;
    private final String series;
    private final Consumer<Modex> done;
    private Loop.Timer deadline = Loop.Timer.NONE;
    private boolean answered;

    TimedFence(Exchange exchange, String series, Consumer<Modex> done) {
        this.exchange = exchange;
        this.series = series;
        this.done = done;
    }

    /** A limit that is not positive is none. */
    void enter(Bytes contribution, Loop loop, Duration limit) {
        if (limit.isPositive()) {
            deadline = loop.after(limit, () -> answer(TIMED_OUT));
        }
        exchange.run(
                series,
                new WireWriter()
                        .number(limit.isPositive() ? 1 : 0)
                        .bytes(contribution)
                        .toBytes(),
                this::met);
    }

    private void met(Modex parts) {
        deadline.cancel();
        boolean limited = false;
        List<Bytes> contributions = new ArrayList<>();
        for (WireReader in = new WireReader(parts.data()); !in.atEnd(); ) {
            limited |= in.number() != 0;
            contributions.add(in.bytes());
        }
        Modex result = new Modex(parts.status(), Bytes.join(contributions));
        if (!limited) {
            answer(result);
            return;
        }
        exchange.run("outcome of " + series, answered ? GAVE_UP : Bytes.EMPTY, outcome -> {
            if (outcome.status() != Library.SUCCESS) {
                answer(outcome);
            } else {
                answer(outcome.data().isEmpty() ? result : TIMED_OUT);
            }
        });
    }

    private void answer(Modex result) {
        if (!answered) {
            answered = true;
            done.accept(result);
        }
    }
}
