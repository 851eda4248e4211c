package dev.muster.runtime.launch;

import dev.muster.runtime.gpus.RankPlace;
import java.util.List;
import java.util.Map;

/**
 * A job as {@code muster ps} shows it.
 *
 * @param waitsFor what the head waits for, if not for the ranks; else empty
 * @param ranks none unless they are running
 * @param places by rank, what the ranks hold; empty unless the job has GPUs
 */
public record JobStatus(String state, String waitsFor, List<Rank> ranks, Map<Integer, RankPlace> places) {
    /**
     * A rank, whose use of CPU and memory includes its descendants'.
     *
     * @param history what the sensors say of its recent past; may be empty
     * @param waitsFor empty unless it waits in a fence
     */
    public record Rank(
            int rank,
            String host,
            int pid,
            String state,
            long cpuMs,
            long residentKb,
            String history,
            String waitsFor) {
        boolean isAlive() {
            return List.of("starting", "running", "stopped").contains(state);
        }
    }
}
