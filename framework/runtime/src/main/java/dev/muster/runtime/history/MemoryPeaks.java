package dev.muster.runtime.history;

import dev.muster.core.Loop;
import dev.muster.odls.LocalRanks;
import dev.muster.odls.RankTotals;
import dev.muster.runtime.history.RankAccount.Peak;
import dev.muster.runtime.history.RankAccount.PeakSource;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Finds each rank's peak of memory. The kernel's figure misses no moment. But it is that of one process, and never below the
 * daemon's own, so samples serve for ranks that are small or have several processes.
 */
final class MemoryPeaks {
    private static final long SHORTEST_PAUSE_NS = 25_000_000;
    private static final long LONGEST_PAUSE_NS = 1_000_000_000;

    /** With fewer, a rank may have done all its work between two. */
    private static final int ENOUGH_SAMPLES = 4;

    /** A node with many ranks takes its samples less often, so that they do not slow the start. */
    private static final int PAUSE_PER_COST = 10;

    private record Seen(long highestKb, int samples) {}

    private final Loop loop;
    private final Map<Integer, Seen> seen = new HashMap<>();
    private Loop.Timer next = Loop.Timer.NONE;

    MemoryPeaks(Loop loop) {
        this.loop = loop;
    }

    void start(Supplier<Map<Integer, LocalRanks.Usage>> usage) {
        long startNs = loop.nowNs();
        next = loop.after(Duration.ofNanos(SHORTEST_PAUSE_NS), () -> sample(usage, startNs));
    }

    private void sample(Supplier<Map<Integer, LocalRanks.Usage>> usage, long startNs) {
        long beforeNs = loop.nowNs();
        add(usage.get());
        long pauseNs = Math.clamp(
                Math.max((beforeNs - startNs) / 10, PAUSE_PER_COST * (loop.nowNs() - beforeNs)),
                SHORTEST_PAUSE_NS,
                LONGEST_PAUSE_NS);
        next = loop.after(Duration.ofNanos(pauseNs), () -> sample(usage, startNs));
    }

    void add(Map<Integer, LocalRanks.Usage> sample) {
        sample.forEach((rank, used) -> seen.merge(
                rank,
                new Seen(used.residentKb(), 1),
                (a, b) -> new Seen(Math.max(a.highestKb, b.highestKb), a.samples + 1)));
    }

    void stop() {
        next.cancel();
    }

    Optional<Peak> of(int rank, Optional<RankTotals> totals) {
        Seen sampled = seen.getOrDefault(rank, new Seen(0, 0));
        if (totals.isPresent() && totals.get().peakKb() >= sampled.highestKb) {
            if (!totals.get().peakIsBound()) {
                return Optional.of(new Peak(totals.get().peakKb(), PeakSource.KERNEL));
            } else if (sampled.samples < ENOUGH_SAMPLES) {
                return Optional.of(new Peak(totals.get().peakKb(), PeakSource.BOUND));
            }
        }
        return sampled.samples == 0 ? Optional.empty() : Optional.of(new Peak(sampled.highestKb, PeakSource.SAMPLES));
    }
}
