package dev.muster.runtime.counters;

import java.util.List;

/**
 * What a job and those that it has spawned do right now.
 *
 * @param waitsFor empty if there is nothing to say
 */
public record JobCounters(String state, String waitsFor, List<NodeCounters> nodes) {}
