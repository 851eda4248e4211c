package dev.muster.pmi;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.pmi.KeyValueSpace.Exchange;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Holds a node's ranks until every rank of the job has come. */
final class FenceQueue {
    private static final int MAX_SHOWN_CHARS = 200;

    private record Waiter(Runnable release, Consumer<String> refuse) {}

    private final PmiHost host;
    private final int localSize;
    private final Map<Integer, Waiter> waiting = new LinkedHashMap<>();
    private Ranges lost = Ranges.NONE;
    private @Nullable Exchange current;

    FenceQueue(PmiHost host, int localSize) {
        this.host = host;
        this.localSize = localSize;
    }

    /** From now on every barrier fails, since each needs all ranks. */
    void lost(Ranges ranks) {
        lost = lost.union(ranks);
        if (!ranks.isEmpty()) {
            empty().forEach(waiter -> waiter.refuse.accept(clause()));
        }
    }

    void enter(int rank, Exchange exchange, Runnable release, Consumer<String> refuse) {
        if (!lost.isEmpty()) {
            host.arrived(rank);
            refuse.accept(clause());
            return;
        }
        if (waiting.containsKey(rank)) {
            throw new Refusal("rank " + rank + " entered a PMI barrier that it already waits in", PmiConnection.REMEDY);
        }
        if (current != null && !current.equals(exchange)) {
            throw new Refusal(
                    "rank " + rank + " skipped the PMI barrier of "
                            + Ranges.of(waiting.keySet()).named("rank") + " and entered another",
                    "Every rank must run the same number of MPI programs, and join the same barriers.");
        }
        current = exchange;
        waiting.put(rank, new Waiter(release, refuse));
        host.arrived(rank);
        if (waiting.size() == localSize) {
            host.fence(Ranges.below(host.namespace().size()), exchange.contribute(), all -> leave(exchange, all));
        }
    }

    private void leave(Exchange exchange, List<Bytes> contributions) {
        try {
            for (Bytes contribution : contributions) {
                exchange.receive(contribution);
            }
        } catch (Refusal refusal) {
            host.fail(refusal);
            return;
        }
        empty().forEach(waiter -> waiter.release.run());
    }

    /** Names the lost ranks, briefly enough for a client's buffer. */
    private String clause() {
        String named = "lost " + lost.named("rank");
        return named.length() <= MAX_SHOWN_CHARS
                ? named
                : named.substring(0, named.lastIndexOf(',', MAX_SHOWN_CHARS)) + ",...";
    }

    private List<Waiter> empty() {
        List<Waiter> waiters = new ArrayList<>(waiting.values());
        waiting.clear();
        current = null;
        return waiters;
    }
}
