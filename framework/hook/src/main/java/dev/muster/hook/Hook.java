package dev.muster.hook;

import dev.muster.core.Component;
import dev.muster.core.Node;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Runs something before and after a job, and changes how its ranks start. All selected hooks run, the highest priority
 * first. Muster calls both methods on the loop, where they only name their steps. The steps run later, and may block.
 */
@ConsumerType
public interface Hook extends Component {
    String FRAMEWORK = "hook";

    /** Whether it gives ranks the variables of the library that it is named after, so that {@code --env-for} may name it. */
    default boolean servesEnvFor() {
        return false;
    }

    /** Called once for each job, on the head. These steps come before and after all those of the nodes. */
    default void onHead(Node node, HookedJob job, HookSteps steps) {}

    /** Called once for each job on each node that gets ranks of it. That includes the head's node, if it gets some. */
    default void onNode(Node node, HookedJob job, NodeSteps steps) {}
}
