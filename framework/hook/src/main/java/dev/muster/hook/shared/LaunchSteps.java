package dev.muster.hook.shared;

import dev.muster.hook.HookedLaunch;
import dev.muster.hook.NodeSteps;
import java.util.function.Function;

/** The {@link NodeSteps} that a hook is given are always of this type. */
public interface LaunchSteps extends NodeSteps {
    /**
     * Has the nodes settle something each time ranks are about to start, after all prologs. A hook may call this once, and
     * then does so on every node. The function runs on the loop, and must not block.
     */
    void eachLaunch(Function<HookedLaunch, Agreement> open);
}
