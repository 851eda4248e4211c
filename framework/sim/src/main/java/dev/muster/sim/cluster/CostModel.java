package dev.muster.sim.cluster;

import dev.muster.core.Parameter;
import dev.muster.mca.Settings;

/** What things cost in the simulator. The defaults are round figures for JVMs on 10 Gb/s Ethernet, started by ssh. */
public record CostModel(
        long latencyNs,
        int megabytesPerSecond,
        long messageNs,
        long connectNs,
        long commandNs,
        long startNs,
        long spawnNs) {
    private static final int MOST = 10_000_000;

    static final Parameter<Integer> LATENCY =
            Parameter.integer("oob_sim_latency_us", 50, 0, MOST, "Microseconds from one node to another");
    static final Parameter<Integer> BANDWIDTH = Parameter.integer(
            "oob_sim_bandwidth", 1250, 1, MOST, "Megabytes a second that a node can send, and receive");
    static final Parameter<Integer> MESSAGE =
            Parameter.integer("oob_sim_message_us", 20, 0, MOST, "Microseconds that a message costs each end");
    static final Parameter<Integer> CONNECT =
            Parameter.integer("oob_sim_connect_us", 1000, 0, MOST, "Microseconds that a new connection costs each end");
    static final Parameter<Integer> COMMAND = Parameter.integer(
            "plm_sim_command_us", 5000, 0, MOST, "Microseconds that a node spends on each daemon that it starts");
    static final Parameter<Integer> START =
            Parameter.integer("plm_sim_start_us", 400_000, 0, MOST, "Microseconds from then until the daemon runs");
    public static final Parameter<Integer> SPAWN = Parameter.integer(
            "odls_sim_spawn_us", 1000, 0, MOST, "Microseconds that a node spends on each rank that it starts");

    static CostModel of(Settings settings) {
        return new CostModel(
                1000L * settings.get(LATENCY),
                settings.get(BANDWIDTH),
                1000L * settings.get(MESSAGE),
                1000L * settings.get(CONNECT),
                1000L * settings.get(COMMAND),
                1000L * settings.get(START),
                1000L * settings.get(SPAWN));
    }

    /** How long a frame occupies its sender, and its receiver. */
    long costNs(int bytes, boolean connects) {
        return messageNs + 1000L * bytes / megabytesPerSecond + (connects ? connectNs : 0);
    }
}
