package dev.muster.runtime;

/**
 * A facility of each node: the hardware that its daemon may use.
 *
 * @param threads hardware threads, of which a core may have several
 */
public record Machine(int cores, int threads) {}
