package dev.muster.runtime;

import dev.muster.core.Loop;
import java.time.Duration;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** A reader that has stalled must not keep a job that the user wants ended; after Ctrl-C, nor a slow one. */
final class Impatience {
    private static final Duration STUCK_AFTER = Duration.ofSeconds(1);

    private final Loop loop;
    private final Supplier<JobState> state;
    private final LongSupplier progress;
    private final Runnable giveUp;
    private boolean roused;
    private boolean hurried;
    private boolean outputStuck;

    /** It calls {@code giveUp} in each state in which the job waits for output that is stuck. */
    Impatience(Loop loop, Supplier<JobState> state, LongSupplier progress, Runnable giveUp) {
        this.loop = loop;
        this.state = state;
        this.progress = progress;
        this.giveUp = giveUp;
    }

    /** The user wants the job ended. A second time is always in a hurry. */
    void rouse(boolean inAHurry) {
        hurried |= inAHurry || roused;
        if (!roused) {
            roused = true;
            watch();
        }
    }

    boolean isRoused() {
        return roused;
    }

    boolean isOutputStuck() {
        return outputStuck;
    }

    private void watch() {
        JobState stateBefore = state.get();
        long progressBefore = progress.getAsLong();
        if (stateBefore == JobState.DONE) {
            return;
        }
        loop.after(STUCK_AFTER, () -> {
            boolean waitsForOutput = state.get() == stateBefore && !stateBefore.hasRanks();
            if (waitsForOutput && (hurried || progress.getAsLong() == progressBefore)) {
                outputStuck = true;
                giveUp.run();
            }
            watch();
        });
    }
}
