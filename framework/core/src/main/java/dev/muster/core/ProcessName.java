package dev.muster.core;

import org.jspecify.annotations.Nullable;

/**
 * Names a process. Daemons are the ranks of job 0, and the head is its rank 0.
 *
 * @param epoch rises when the process is started again
 */
public record ProcessName(int job, int rank, int epoch) {
    public static ProcessName daemon(int index) {
        return new ProcessName(0, index, 0);
    }

    // Written out, because linking a record's generated methods costs tens of milliseconds at start-up.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ProcessName that && job == that.job && rank == that.rank && epoch == that.epoch;
    }

    @Override
    public int hashCode() {
        return (job * 31 + epoch) * 1_000_003 + rank;
    }

    @Override
    public String toString() {
        return job + "." + rank + "." + epoch;
    }
}
