package dev.muster.hook;

import java.util.function.Function;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;

/** Takes the steps of one hook on a node that has ranks. */
@ProviderType
public interface NodeSteps extends HookSteps {
    /** What runs before a rank starts. */
    @ConsumerType
    @FunctionalInterface
    interface RankStep {
        void run(HookedRank rank) throws Exception;
    }

    /**
     * Adds a step for each rank that is about to start here, after all prologs. That includes each restart of a rank, and the
     * ranks that the job spawns. The ranks that start together share one thread and one deadline.
     */
    void eachRank(RankStep step);

    /**
     * Has the nodes settle something each time ranks are about to start, after all prologs. A hook may call this once, and
     * then does so on every node. The function runs on the loop, and must not block.
     */
    void eachLaunch(Function<HookedLaunch, Agreement> open);
}
