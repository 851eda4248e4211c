package dev.muster.runtime.stacks;

import java.util.Locale;

/** What several samples tell of a rank. */
public enum Motion {
    /** Its stack stayed the same, and it was asleep or inside a library for communication. */
    STUCK,
    /** It used a CPU in one and the same call, as in a long computation or an endless loop. */
    BUSY,
    MOVING,
    /** There was only one sample. */
    UNKNOWN;

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
