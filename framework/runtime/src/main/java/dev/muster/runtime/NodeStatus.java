package dev.muster.runtime;

import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.util.List;

/**
 * A daemon's answer to a survey.
 *
 * @param fences each series of fences that the node has taken part in
 */
record NodeStatus(List<Rank> ranks, List<FenceSeries> fences) {
    /**
     * One of its ranks.
     *
     * @param connected whether it has ever spoken a PMI protocol
     */
    record Rank(
            int rank,
            int pid,
            String state,
            long cpuMs,
            long residentKb,
            String history,
            boolean connected,
            int arrivals) {}

    /** How many fences over some ranks the node has entered, and how many of those have ended. */
    record FenceSeries(String name, Ranges participants, int entered, int ended) {}

    static NodeStatus read(WireReader in) {
        return new NodeStatus(
                in.list(r -> new Rank(
                        r.integer(), r.integer(), r.text(), r.number(), r.number(), r.text(), r.flag(), r.integer())),
                in.list(r -> new FenceSeries(r.text(), Ranges.read(r), r.integer(), r.integer())));
    }

    void write(WireWriter out) {
        out.list(
                ranks,
                (w, r) -> w.number(r.rank)
                        .number(r.pid)
                        .text(r.state)
                        .number(r.cpuMs)
                        .number(r.residentKb)
                        .text(r.history)
                        .flag(r.connected)
                        .number(r.arrivals));
        out.list(fences, (w, series) -> {
            series.participants.write(w.text(series.name));
            w.number(series.entered).number(series.ended);
        });
    }
}
