package dev.muster.runtime.job;

import dev.muster.core.Node;
import dev.muster.mca.Selector;
import dev.muster.runtime.UserInput;
import dev.muster.runtime.UserTerminal;
import dev.muster.runtime.snapshots.JobSnapshots;
import java.util.function.IntConsumer;

/**
 * A job as it is submitted to a head.
 *
 * @param node the head as this job's components see it, with the job's parameters and streams
 * @param selector goes by the job's parameters
 * @param finished gets the exit status
 */
public record JobOrder(
        Node node,
        Selector selector,
        JobRequest request,
        JobSnapshots snapshots,
        UserTerminal terminal,
        UserInput input,
        IntConsumer finished) {
    /** Returns the order of a job that this one spawns, which writes to the same streams and takes no snapshots. */
    JobOrder spawning(JobRequest spawned) {
        return new JobOrder(node, selector, spawned, JobSnapshots.NONE, terminal, input, _ -> {});
    }
}
