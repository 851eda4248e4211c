package dev.muster.runtime;

import java.time.Duration;

/** Arithmetic that {@link Duration} does through BigDecimal, whose first use takes 15 ms. */
final class Durations {
    private Durations() {}

    static Duration part(Duration whole, int parts) {
        return Duration.ofNanos(whole.toNanos() / parts);
    }
}
