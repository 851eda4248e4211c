package dev.muster.pmi.shared;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.pmi.PmiHost;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Holds a node's ranks until every rank of the job has come. */
final class Barrier {
    private final PmiHost host;
    private final int localSize;
    private final Map<Integer, Runnable> waiting = new LinkedHashMap<>();
    private @Nullable Exchange current;

    Barrier(PmiHost host, int localSize) {
        this.host = host;
        this.localSize = localSize;
    }

    void enter(int rank, Exchange exchange, Runnable release) {
        if (waiting.containsKey(rank)) {
            throw new Refusal("rank " + rank + " entered a PMI barrier that it already waits in", Client.REMEDY);
        }
        if (current != null && !current.equals(exchange)) {
            throw new Refusal(
                    "rank " + rank + " skipped the PMI barrier of "
                            + Ranges.of(waiting.keySet()).named("rank") + " and entered another",
                    "Every rank must run the same number of MPI programs, and join the same barriers.");
        }
        current = exchange;
        waiting.put(rank, release);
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
        List<Runnable> releases = new ArrayList<>(waiting.values());
        waiting.clear();
        current = null;
        releases.forEach(Runnable::run);
    }
}
