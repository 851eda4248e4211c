package dev.muster.sim.scenario;

import dev.muster.core.Ranges;
import dev.muster.runtime.protocol.LaunchSpec;
import java.util.List;

/**
 * What the ranks of a simulated job do. Each goes through the steps, reads its input to the end meanwhile, and exits.
 *
 * @param errmgr empty for the default
 * @param outputBytes what each of the first two ranks writes after each step; the others write a line or two
 * @param saves whether each rank saves after each step, under the step's number
 * @param workers how many ranks rank 0 spawns
 * @param submitNs when it is submitted, counted from when the head is ready
 */
public record JobScript(
        int ranks,
        boolean mapByNode,
        String errmgr,
        List<Step> steps,
        int outputBytes,
        Input input,
        boolean saves,
        int workers,
        long submitNs) {

    /** Some computing, and then a fence among these ranks, which may be none. */
    public record Step(Ranges fence, int bytesPerRank, boolean isBarrier) {}

    /** The job's standard input. {@code rank} is as in a job request. */
    public record Input(int rank, int bytes, boolean isFile) {
        public static final Input NONE = new Input(LaunchSpec.NO_RANK, 0, false);

        public boolean isReadBy(int reader) {
            return rank == reader || rank == LaunchSpec.ALL_RANKS;
        }
    }

    /** The script of the ranks that this job spawns. */
    public JobScript ofWorkers() {
        Step barrier = new Step(restartsAlone() ? Ranges.NONE : Ranges.below(workers), 0, true);
        return new JobScript(
                workers, false, errmgr, List.of(barrier, barrier), Math.min(outputBytes, 64), Input.NONE, false, 0, 0);
    }

    /** Whether its errmgr is known to make failures good. */
    public boolean restarts() {
        return restartsAlone() || errmgr.equals("autor");
    }

    /** Whether a failed rank may be started again while the others run on. */
    public boolean restartsAlone() {
        return errmgr.equals("restart") || errmgr.equals("sim");
    }

    /** As an MPI program does. A program for any other errmgr goes on to its next step. */
    public boolean exitsWhenFenceFails() {
        return errmgr.equals("abort") || errmgr.equals("autor");
    }

    public int outputBytesOf(int rank) {
        return rank < 2 ? outputBytes : Math.min(outputBytes, 96);
    }

    @Override
    public String toString() {
        return ranks + " ranks with errmgr " + errmgr + ": " + steps.size() + " steps, "
                + steps.stream().filter(step -> !step.fence.isEmpty()).count() + " fences"
                + (outputBytes > 0 ? ", output of up to " + outputBytes + " bytes a step" : "")
                + (input.equals(Input.NONE)
                        ? ""
                        : ", " + input.bytes + " bytes from a " + (input.isFile ? "file" : "pipe") + " to "
                                + (input.rank < 0 ? "all" : "rank " + input.rank))
                + (saves ? ", snapshots" : "")
                + (workers > 0 ? ", " + workers + " spawned" : "");
    }
}
