package dev.muster.server.top;

/**
 * What a rank has done since the last look at it, or since its start.
 *
 * @param jobNumber 1, and spawned jobs count on from 2
 * @param pid 0 if it is not known
 * @param cpuPercent 100 for each CPU that it keeps busy
 */
public record RankLoad(
        int jobNumber,
        int rank,
        String host,
        int pid,
        String state,
        double cpuPercent,
        long memoryBytes,
        double outputBytesPerSecond,
        double quietSeconds) {
    /** Its daemon does not answer. */
    public static final String SILENT = "silent";

    /** Its daemon has been given up. */
    public static final String LOST = "lost";

    /** If not, its figures mean nothing. */
    public boolean isAlive() {
        return switch (state) {
            case "running", "blocked", "stopped", "ending" -> true;
            default -> false;
        };
    }

    public boolean isOutOfReach() {
        return state.equals(SILENT) || state.equals(LOST);
    }
}
