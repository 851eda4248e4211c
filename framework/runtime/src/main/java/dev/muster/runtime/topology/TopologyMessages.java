package dev.muster.runtime.topology;

import dev.muster.mca.Settings;
import dev.muster.rmaps.Topology;
import dev.muster.topology.TopologyQuery;

/** The messages by which the head gets full topologies. A question may be repeated, and an answer carries its number. */
public final class TopologyMessages {
    private TopologyMessages() {}

    /** The settings and the query are those of the job that needs it. */
    public record ReadTopology(int question, Settings settings, TopologyQuery query) {}

    public record TopologyRead(Topology machine) {}

    /** The last line of the reason is a remedy. */
    public record TopologyRefused(int question, String reason) {}
}
