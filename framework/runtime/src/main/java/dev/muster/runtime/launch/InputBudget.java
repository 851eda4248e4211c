package dev.muster.runtime.launch;

/** Counts the piped input that all jobs of a head keep for restarts, so that together they cannot fill its memory. */
public final class InputBudget {
    /** The head keeps this many times what one job may. */
    static final int SHARES = 8;

    private long keptBytes;

    /** Counts the bytes, and returns whether the total is still within what a job with this limit accepts. */
    boolean add(long bytes, long limitOfJob) {
        keptBytes += bytes;
        return keptBytes <= SHARES * limitOfJob;
    }

    void remove(long bytes) {
        keptBytes -= bytes;
    }
}
