package dev.muster.runtime.stacks;

import dev.muster.core.Node;
import dev.muster.runtime.Frameworks;
import java.time.Duration;

/**
 * How to take the stacks of a job.
 *
 * @param interval the pause between two samples of a rank
 * @param timeout how long a tool gets for one sample
 * @param full whether no frame is folded or left out
 * @param allThreads whether each thread is shown, and not only the one that tells most
 * @param component the only one to ask, or empty for all that the job allows
 * @param toolsOnly whether a rank for which no tool gives a stack is left after one sample
 */
public record StackRequest(
        int samples,
        Duration interval,
        Duration timeout,
        boolean full,
        boolean allThreads,
        String component,
        boolean toolsOnly) {

    /** Returns what the job's parameters ask for. */
    public static StackRequest usual(Node node, boolean toolsOnly) {
        return new StackRequest(
                node.get(Frameworks.STACK_SAMPLES),
                Duration.ofMillis(node.get(Frameworks.STACK_INTERVAL_MS)),
                node.get(Frameworks.STACK_TIMEOUT),
                false,
                false,
                "",
                toolsOnly);
    }
}
