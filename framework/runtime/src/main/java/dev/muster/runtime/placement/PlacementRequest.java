package dev.muster.runtime.placement;

import dev.muster.core.Refusal;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * What the command line says about placement.
 *
 * @param mapBy the words of {@code --map-by} in lower case, less the modifiers that the two flags stand for
 */
public record PlacementRequest(
        List<Part> programs, List<String> mapBy, boolean oversubscribe, boolean noLocal, Binding binding) {
    /** The most ranks of one job. */
    public static final int MAX_RANKS = 10_000_000;

    /** One program's {@code -n}, {@code --host} and {@code --hostfile}. */
    public record Part(
            OptionalInt ranks,
            @Nullable String hosts,
            @Nullable String hostfile) {}

    public PlacementRequest {
        long ranks = 0;
        for (Part program : programs) {
            ranks += program.ranks.orElse(1);
        }
        requireWithinLimit(ranks);
    }

    static void requireWithinLimit(long ranks) {
        if (ranks > MAX_RANKS) {
            throw new Refusal("the job has more than the limit of " + MAX_RANKS + " ranks", "Ask for fewer with -n.");
        }
    }
}
