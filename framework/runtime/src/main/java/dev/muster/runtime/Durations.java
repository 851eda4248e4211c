package dev.muster.runtime;

import java.time.Duration;

/** Arithmetic that {@link Duration} does through BigDecimal, whose first use takes 15 ms. */
public final class Durations {
    private Durations() {}

    public static Duration part(Duration whole, int parts) {
        return Duration.ofNanos(whole.toNanos() / parts);
    }
}
