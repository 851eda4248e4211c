package dev.muster.iof;

import dev.muster.core.Ranges;
import java.util.HashMap;
import java.util.Map;

/** The request that describes each rank, for a sink that follows {@link Sink#restarted}. */
public final class RankRequests {
    private final OutputRequest first;
    private final Map<Integer, OutputRequest> later = new HashMap<>();

    public RankRequests(OutputRequest first) {
        this.first = first;
    }

    public void restarted(OutputRequest request, Ranges ranks) {
        for (int rank : ranks.toArray()) {
            later.put(rank, request);
        }
    }

    public OutputRequest of(int rank) {
        return later.isEmpty() ? first : later.getOrDefault(rank, first);
    }
}
