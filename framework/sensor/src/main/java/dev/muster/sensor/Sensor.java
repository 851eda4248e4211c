package dev.muster.sensor;

import dev.muster.core.Component;
import dev.muster.core.Node;
import dev.muster.odls.LocalRanks;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.osgi.annotation.versioning.ConsumerType;

/** Watches daemons or ranks, on every node. All components serve at once. */
@ConsumerType
public interface Sensor extends Component {
    String FRAMEWORK = "sensor";

    /** Called once on each daemon, the head too, in a run that has more than one. */
    default Optional<Liveness> watchDaemons(Node node, Liveness.Neighbours neighbours) {
        return Optional.empty();
    }

    /**
     * Called for the ranks that a node has started together, once they have run for a second.
     *
     * @param usage measures those that are alive, by rank, at the cost of a look through all processes
     */
    default Optional<RankHistory> watchRanks(Node node, Supplier<Map<Integer, LocalRanks.Usage>> usage) {
        return Optional.empty();
    }
}
