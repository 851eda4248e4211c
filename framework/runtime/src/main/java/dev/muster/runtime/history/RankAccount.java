package dev.muster.runtime.history;

import dev.muster.core.Ranges;
import java.util.Optional;

/**
 * What a daemon knows of one run of a rank. Times count from when the daemon got the launch, so hosts' clocks need not agree.
 *
 * @param pid 0 if it could not be started
 * @param cpus none if it is not bound
 */
public record RankAccount(int rank, int pid, Ranges cpus, long startMs, Optional<End> end) {
    /**
     * How it ended.
     *
     * @param state as {@code muster ps} names it
     */
    public record End(long atMs, String state, int status, String how, Optional<CpuTime> cpu, Optional<Peak> peak) {}

    public record CpuTime(long userUs, long systemUs) {}

    public record Peak(long kb, PeakSource source) {}

    /** Where a figure for the peak of memory comes from. */
    public enum PeakSource {
        KERNEL,
        SAMPLES,
        /** The true peak is at most this. */
        BOUND
    }
}
