package dev.muster.runtime.protocol;

import dev.muster.core.Ranges;
import java.util.List;

/**
 * A daemon's answer to a survey.
 *
 * @param fences each series of fences that the node has taken part in
 */
public record NodeStatus(List<Rank> ranks, List<FenceSeries> fences) {
    /**
     * One of its ranks.
     *
     * @param connected whether it has ever spoken a PMI protocol
     */
    public record Rank(
            int rank,
            int pid,
            String state,
            long cpuMs,
            long residentKb,
            String history,
            boolean connected,
            int arrivals) {}

    /** How many fences over some ranks the node has entered, and how many of those have ended. */
    public record FenceSeries(String name, Ranges participants, int entered, int ended) {}
}
