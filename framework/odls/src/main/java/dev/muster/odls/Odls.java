package dev.muster.odls;

import dev.muster.core.Component;
import dev.muster.core.Node;
import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/** Starts and ends the ranks of one node. One component serves a run. */
@ConsumerType
public interface Odls extends Component {
    String FRAMEWORK = "odls";

    /** Begins to start the ranks, or refuses before any has started. The listener is called later, on the loop. */
    LocalRanks launch(Node node, Conditions conditions, List<RankSpec> ranks, LocalRanks.Listener listener);

    /**
     * Whether a rank also has its PMI socket under this number, if {@code PMI_FD} in its variables names it. Every odls passes
     * the socket on as 3, and {@code PMI_FD} is 3 where this returns false.
     */
    default boolean passesOnDescriptor(int number) {
        return number == 3;
    }
}
