package dev.muster.runtime;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.odls.Conditions;
import dev.muster.runtime.placement.PlacementRequest;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A job as the user asks for it.
 *
 * @param inputRank the rank that reads standard input, or {@link #ALL_RANKS} or {@link #NO_RANK}
 * @param inputInheritable whether a rank on the head may have the head's own standard input
 * @param timeout zero for none
 */
public record JobRequest(
        PlacementRequest placement,
        List<ProgramSpec> programs,
        Environment environment,
        Conditions conditions,
        int inputRank,
        boolean inputInheritable,
        boolean tagged,
        boolean timestamped,
        Optional<Bytes> filePrefix,
        Duration timeout,
        boolean reportBindings,
        OptionalInt maxRestarts) {
    public static final int NO_RANK = -1;
    public static final int ALL_RANKS = -2;
}
