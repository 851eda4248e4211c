package dev.muster.runtime.job;

import dev.muster.core.Loop;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Bounds the wait for a job's output once the user wants the job ended: if it is stuck, or after Ctrl-C if it is slow. */
final class OutputDeadline {
    private static final Duration STUCK_AFTER = Duration.ofSeconds(1);

    private final Loop loop;
    private final Supplier<JobState> state;
    private final BooleanSupplier awaitsEpilogs;
    private final LongSupplier progress;
    private final Runnable giveUp;
    private boolean started;
    private boolean hurried;
    private boolean outputStuck;

    /** It calls {@code giveUp} in each state in which the job waits for output that is stuck. */
    OutputDeadline(
            Loop loop,
            Supplier<JobState> state,
            BooleanSupplier awaitsEpilogs,
            LongSupplier progress,
            Runnable giveUp) {
        this.loop = loop;
        this.state = state;
        this.awaitsEpilogs = awaitsEpilogs;
        this.progress = progress;
        this.giveUp = giveUp;
    }

    /** The user wants the job ended. A second time is always in a hurry. */
    void start(boolean inAHurry) {
        hurried |= inAHurry || started;
        if (!started) {
            started = true;
            watch();
        }
    }

    boolean isStarted() {
        return started;
    }

    boolean isOutputStuck() {
        return outputStuck;
    }

    private void watch() {
        JobState stateBefore = state.get();
        boolean awaitedEpilogs = awaitsEpilogs.getAsBoolean();
        long progressBefore = progress.getAsLong();
        if (stateBefore == JobState.DONE) {
            return;
        }
        loop.after(STUCK_AFTER, () -> {
            boolean waitsForOutput = state.get() == stateBefore
                    && !stateBefore.hasRanks()
                    && !awaitedEpilogs
                    && !awaitsEpilogs.getAsBoolean();
            if (waitsForOutput && (hurried || progress.getAsLong() == progressBefore)) {
                outputStuck = true;
                giveUp.run();
            }
            watch();
        });
    }
}
