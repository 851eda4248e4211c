package dev.muster.runtime.counters;

import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;

/**
 * One rank's counters. Rates come from two of these, so a daemon keeps nothing between questions.
 *
 * @param state as {@code muster ps} names it, or "blocked" while its output waits for the reader
 * @param ageMs the time since its start, by its node's clock
 * @param quietMs the time since it last wrote, or its age if it never has
 */
public record RankCounters(
        int rank, int pid, String state, long ageMs, long cpuMs, long residentKb, long outputBytes, long quietMs) {
    /** Reflection would be most of the cost of a large job's answer. */
    static RankCounters read(WireReader in) {
        return new RankCounters(
                in.integer(), in.integer(), in.text(), in.number(), in.number(), in.number(), in.number(), in.number());
    }

    void write(WireWriter out) {
        out.number(rank).number(pid).text(state).number(ageMs);
        out.number(cpuMs).number(residentKb).number(outputBytes).number(quietMs);
    }
}
