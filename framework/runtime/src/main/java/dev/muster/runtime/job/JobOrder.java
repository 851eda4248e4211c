package dev.muster.runtime.job;

import dev.muster.core.Node;
import dev.muster.mca.Selector;
import dev.muster.runtime.UserInput;
import dev.muster.runtime.UserTerminal;
import dev.muster.runtime.history.JobHistory;
import dev.muster.runtime.snapshots.JobSnapshots;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A job as it is submitted to a head.
 *
 * @param node the head as this job's components see it, with the job's parameters and streams
 * @param selector goes by the job's parameters
 * @param checkLocks refuses a spawned job that would get round a locked parameter
 * @param finished gets the exit status
 * @param history present if the job has {@code --report}
 */
public record JobOrder(
        Node node,
        Selector selector,
        JobRequest request,
        JobSnapshots snapshots,
        UserTerminal terminal,
        UserInput input,
        Consumer<JobRequest> checkLocks,
        IntConsumer finished,
        @Nullable JobHistory history) {
    /** Returns the order of a job that this one spawns, which writes to the same streams and takes no snapshots. */
    JobOrder spawning(JobRequest spawned) {
        checkLocks.accept(spawned);
        return new JobOrder(node, selector, spawned, JobSnapshots.NONE, terminal, input, checkLocks, _ -> {}, history);
    }
}
