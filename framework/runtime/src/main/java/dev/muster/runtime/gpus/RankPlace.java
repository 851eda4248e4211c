package dev.muster.runtime.gpus;

import dev.muster.core.Ranges;

/**
 * What one rank gets of its node.
 *
 * @param cpus none if it runs unbound
 * @param gpus as {@link GpuIds} numbers them
 */
public record RankPlace(Ranges cpus, Ranges gpus) {}
