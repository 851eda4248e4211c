package dev.muster.runtime.protocol;

/**
 * A step of a launch that does not work on a host.
 *
 * @param fatal whether no job could run there; if not, only some would fail, or run otherwise than expected
 * @param problem with a remedy on its last line
 */
public record Finding(String step, boolean fatal, String problem) {}
