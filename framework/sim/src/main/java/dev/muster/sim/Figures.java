package dev.muster.sim;

/**
 * What one simulated launch and fence cost. Counts are of the fence alone, unless their names say otherwise.
 *
 * @param launchSeconds until the last rank has started
 * @param fenceSeconds from when all ranks enter together until the last leaves
 * @param connections those that the fence had to open
 * @param busiestNodeMessages the most that one node sent and received
 * @param headConnections the head's peers, in launch and fence together
 * @param launchMessageBytes the most that the head sent to one daemon in the launch: the addresses and the job
 */
public record Figures(
        String grpcomm,
        double launchSeconds,
        double fenceSeconds,
        long messages,
        long bytes,
        long connections,
        long busiestNodeMessages,
        long busiestNodeBytes,
        int headConnections,
        long launchMessageBytes) {}
