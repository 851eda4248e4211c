package dev.muster.runtime.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.odls.LocalRanks;
import dev.muster.odls.RankTotals;
import dev.muster.runtime.history.RankAccount.Peak;
import dev.muster.runtime.history.RankAccount.PeakSource;
import dev.muster.testkit.VirtualLoop;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class MemoryPeaksTest {
    private static Optional<Peak> peak(Optional<RankTotals> kernel, long... samplesKb) {
        MemoryPeaks peaks = new MemoryPeaks(new VirtualLoop());
        for (long kb : samplesKb) {
            peaks.add(Map.of(0, new LocalRanks.Usage(0, kb, false)));
        }
        return peaks.of(0, kernel);
    }

    private static Optional<RankTotals> kernel(long kb, boolean isBound) {
        return Optional.of(new RankTotals(Duration.ZERO, Duration.ZERO, Duration.ZERO, kb, isBound));
    }

    @Test
    void theKernelSeesAPeakBetweenSamples() {
        assertThat(peak(kernel(900, false), 10, 10, 10, 10)).contains(new Peak(900, PeakSource.KERNEL));
    }

    @Test
    void samplesAddUpARanksProcesses() {
        assertThat(peak(kernel(900, false), 1700, 10)).contains(new Peak(1700, PeakSource.SAMPLES));
    }

    @Test
    void aSmallRankGetsItsOwnFigureOnlyIfItWasSeenOftenEnough() {
        assertThat(peak(kernel(50, true), 2, 5, 3, 3)).contains(new Peak(5, PeakSource.SAMPLES));
        assertThat(peak(kernel(50, true), 2)).contains(new Peak(50, PeakSource.BOUND));
    }

    @Test
    void anOdlsWithoutTotalsLeavesTheSamples() {
        assertThat(peak(Optional.empty(), 7)).contains(new Peak(7, PeakSource.SAMPLES));
        assertThat(peak(Optional.empty())).isEmpty();
    }
}
