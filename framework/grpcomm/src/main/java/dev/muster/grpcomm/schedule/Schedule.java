package dev.muster.grpcomm.schedule;

import dev.muster.core.Ranges;
import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/** An allgather algorithm, as one daemon sees it. */
@FunctionalInterface
@ConsumerType
public interface Schedule {
    /**
     * Returns this daemon's steps in each operation among the members. After its last step, a member must hold every
     * contribution. The answer is kept until the routes change.
     *
     * <p>A daemon that is no member is asked when a message comes to it. It runs its steps as a relay, with no
     * contribution of its own.
     */
    List<Step> steps(Ranges members);
}
