package dev.muster.runtime.job;

import java.time.Duration;
import java.util.Optional;

/**
 * What the user has said about the end of a scheduler's allocation.
 *
 * @param graceGiven whether the job has a grace of its own, in place of the scheduler's
 * @param saveBeforeEnd empty to go by how long saves take, and zero for no such save
 */
public record TimeLimitOptions(boolean graceGiven, Optional<Duration> saveBeforeEnd, boolean requeue) {
    public static final TimeLimitOptions DEFAULT = new TimeLimitOptions(false, Optional.empty(), false);

    /** Whether the user has asked for a stop before the end. */
    public boolean wantsStop() {
        return requeue || (saveBeforeEnd.isPresent() && saveBeforeEnd.get().isPositive());
    }

    /** The option that has asked for it. */
    public String named() {
        return requeue ? "--requeue" : "--save-before-end";
    }
}
