package dev.muster.runtime.job;

import dev.muster.core.Loop;
import dev.muster.runtime.Timing;
import org.jspecify.annotations.Nullable;

/** Marks the ends of a job's phases, if its user asked for {@code --timing}. */
record Stopwatch(Loop loop, @Nullable Timing timing) {
    void begin() {
        if (timing != null) {
            timing.begin(loop.nowNs());
        }
    }

    void ended(Timing.Phase phase) {
        if (timing != null) {
            timing.ended(phase, loop.nowNs());
        }
    }

    void left(JobState state) {
        switch (state) {
            case RUNNING -> ended(Timing.Phase.RUNNING);
            case RECOVERING -> ended(Timing.Phase.RECOVERING);
            case ENDING -> ended(Timing.Phase.ENDING);
            case DRAINING -> ended(Timing.Phase.DRAINING);
            case CLOSING -> ended(Timing.Phase.CLOSING);
            case PREPARING, REPORTING, DONE -> {}
        }
    }

    /** Returns the text with the table before it. */
    String before(String text) {
        return timing == null ? text : timing.report() + (text.isEmpty() ? "" : "\n" + text);
    }
}
