package dev.muster.runtime.stall;

import dev.muster.core.Bytes;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;

/**
 * How long a job may show no sign of life.
 *
 * @param files the values of {@code --stall-file}, which may be relative to each rank's folder
 */
public record StallLimit(Duration timeout, List<Bytes> files) {
    /** As in "2.5 s (--stall-timeout)". */
    public String named() {
        return BigDecimal.valueOf(timeout.toMillis(), 3).stripTrailingZeros().toPlainString() + " s (--stall-timeout)";
    }
}
