package dev.muster.runtime.scheduling;

import dev.muster.core.Loop;
import java.util.function.DoubleSupplier;

/**
 * How many ranks share a slot of this machine while short jobs leave its cores idle. Open MPI 4 sleeps through most of a short
 * job, so a suite would be slower in turn than all at once. Long jobs never share, since a wrong guess would cost them much.
 */
public final class Overcommit {
    private static final long SECOND_NS = 1_000_000_000;

    /** The load is measured between two ends of jobs that are at least this far apart. */
    private static final long WINDOW_NS = SECOND_NS / 2;

    /** If no job ends for this long, the jobs are not short. */
    private static final long LONGEST_GAP_NS = SECOND_NS * 3 / 4;

    private static final double SATURATED = 0.97;
    private static final double BACK_OFF = 0.85;
    private static final double LARGEST_STEP = 4;
    private static final double LARGEST_FACTOR = 8;

    private final Loop clock;
    private final DoubleSupplier load;
    private double factor = 1;
    private long lastEndNs;
    private long windowStartNs;
    private boolean jobsWaited;

    /** {@code load} gives the share of the time since its last call for which the CPUs were busy, from 0 to 1. */
    public Overcommit(Loop clock, DoubleSupplier load) {
        this.clock = clock;
        this.load = load;
        lastEndNs = clock.nowNs() - LONGEST_GAP_NS - 1;
    }

    public double factor() {
        return clock.nowNs() - lastEndNs > LONGEST_GAP_NS ? 1 : factor;
    }

    public void jobEnded(boolean othersWait) {
        long nowNs = clock.nowNs();
        jobsWaited |= othersWait;
        if (nowNs - lastEndNs > LONGEST_GAP_NS) {
            factor = 1;
            double _ = load.getAsDouble();
            startWindow(nowNs);
        } else if (nowNs - windowStartNs >= WINDOW_NS) {
            double busy = load.getAsDouble();
            double step = busy >= SATURATED ? BACK_OFF : jobsWaited ? Math.min(LARGEST_STEP, 1 / busy) : 1;
            factor = Math.clamp(factor * step, 1, LARGEST_FACTOR);
            startWindow(nowNs);
        }
        lastEndNs = nowNs;
    }

    private void startWindow(long nowNs) {
        windowStartNs = nowNs;
        jobsWaited = false;
    }
}
