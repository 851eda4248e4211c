package dev.muster.runtime.stall;

import java.time.Duration;

/** The head's question to the daemons of a launch when a stall is near, and their answer. */
public final class StallMessages {
    private StallMessages() {}

    /** A daemon whose ranks have been quiet for {@code timeout} looks at its files, once in each {@code round}. */
    public record ReportActivity(long round, Duration timeout) {}

    /**
     * What one daemon knows, or several together.
     *
     * @param quiet the time since the last sign of life; that of the question if there has been none
     * @param complete whether no sign can have been missed, as one can while files are still being looked at
     */
    public record Activity(Duration quiet, boolean complete) {
        public Activity and(Activity other) {
            return new Activity(quiet.compareTo(other.quiet) < 0 ? quiet : other.quiet, complete && other.complete);
        }
    }
}
