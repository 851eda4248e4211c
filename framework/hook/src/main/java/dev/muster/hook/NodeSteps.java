package dev.muster.hook;

import dev.muster.odls.Odls;
import java.util.function.BiFunction;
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
     * Has a hook start the ranks of each launch here, after all other steps. The function gets the job's odls, and returns the one
     * to use. It runs on the loop, and must not block. The hook may also launch processes of its own with the job's odls, at any
     * time and with the node that {@link Hook#onNode} got. It must end those in an epilog.
     */
    void aroundOdls(BiFunction<HookedLaunch, Odls, Odls> around);
}
