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
}
