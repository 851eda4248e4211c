package dev.muster.odls;

import dev.muster.core.Conduit;
import org.jspecify.annotations.Nullable;

/**
 * The daemon's ends of a rank's descriptors, which the listener closes.
 *
 * @param input present if it is forwarded
 * @param errors absent if they go to the output
 * @param pmi the rank's descriptor 3
 */
public record RankStreams(
        @Nullable Conduit input, Conduit output, @Nullable Conduit errors, Conduit pmi) {}
