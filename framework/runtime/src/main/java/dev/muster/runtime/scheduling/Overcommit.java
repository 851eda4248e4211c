package dev.muster.runtime.scheduling;

import dev.muster.core.Loop;
import java.util.function.DoubleSupplier;

/**
 * How many ranks share a slot of this machine while short jobs compute little. As they start, Open MPI 4 sleeps and UCX
 * yields for fixed times, so a suite would be several times slower in turn than all at once. Ranks that fight for a core poll in
 * their own code, which raises the load. Sharing stops when jobs no longer end often, since a wrong guess would
 * cost long jobs much.
 */
public final class Overcommit {
    private static final long SECOND_NS = 1_000_000_000;

    /** The load is measured between ends of jobs, over at least this time. */
    private static final long WINDOW_NS = SECOND_NS / 4;

    /** If no job ends for this long, the jobs are not short. */
    private static final long LONGEST_GAP_NS = 3 * SECOND_NS;

    private static final double SATURATED = 0.8;
    private static final double BACK_OFF = 0.7;
    private static final double LARGEST_FACTOR = 8;

    private final Loop clock;
    private final DoubleSupplier load;
    private double factor = 1;
    private long lastEndNs;
    private long windowStartNs;
    private boolean jobsWaited;

    /** {@code load} gives the share of the time since its last call for which the CPUs ran the code of programs, from 0 to 1. */
    public Overcommit(Loop clock, DoubleSupplier load) {
        this.clock = clock;
        this.load = load;
        lastEndNs = clock.nowNs() - LONGEST_GAP_NS - 1;
    }

    public double factor() {
        return clock.nowNs() - lastEndNs > LONGEST_GAP_NS ? 1 : factor;
    }

    /** No other job runs, so the time since the last end says nothing of how long jobs take. */
    public void firstJobSubmitted() {
        if (clock.nowNs() - lastEndNs > LONGEST_GAP_NS) {
            startAfresh();
        }
    }

    public void jobEnded(boolean othersWait) {
        long nowNs = clock.nowNs();
        jobsWaited |= othersWait;
        if (nowNs - lastEndNs > LONGEST_GAP_NS) {
            startAfresh();
        } else if (nowNs - windowStartNs >= WINDOW_NS) {
            double busy = load.getAsDouble();
            double step = busy >= SATURATED ? BACK_OFF : jobsWaited ? SATURATED / busy : 1;
            factor = Math.clamp(factor * step, 1, LARGEST_FACTOR);
            startWindow(nowNs);
        }
        lastEndNs = nowNs;
    }

    private void startAfresh() {
        factor = 1;
        double _ = load.getAsDouble();
        lastEndNs = clock.nowNs();
        startWindow(lastEndNs);
    }

    private void startWindow(long nowNs) {
        windowStartNs = nowNs;
        jobsWaited = false;
    }
}
