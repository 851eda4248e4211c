package dev.muster.sim.checkers;

import dev.muster.runtime.stacks.JobStacks;
import dev.muster.runtime.stacks.StackTree;
import dev.muster.sim.cluster.Violation;
import java.util.function.IntFunction;

/** Checks merged stacks against where each rank truly is. */
public final class StackChecker {
    private StackChecker() {}

    /** {@code functionOf} gives a rank's innermost function. Only a fault excuses a silent daemon. */
    public static void check(JobStacks job, IntFunction<String> functionOf, boolean harmed) {
        for (StackTree.Group group : job.tree().groups()) {
            String shown = group.frames().getLast().function();
            for (int rank : group.ranks().toArray()) {
                if (!shown.equals(functionOf.apply(rank))) {
                    throw new Violation(
                            "the stacks show rank " + rank + " in " + shown + ", not " + functionOf.apply(rank));
                }
            }
        }
        if (!harmed && !job.unseen().isEmpty()) {
            throw new Violation("the stacks lack " + job.unseen().named("rank") + ", with no fault to explain it");
        }
    }
}
