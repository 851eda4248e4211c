package dev.muster.topology;

import dev.muster.core.Component;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.rmaps.Topology;
import java.util.Optional;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ConsumerType;

/** A source of a host's full topology. A daemon asks the sources in turn, when a job first needs it, and keeps the answer. */
@ConsumerType
public interface TopologySource extends Component {
    /** Open MPI has a framework named "topo", whose parameters go to the ranks. */
    String FRAMEWORK = "topology";

    /**
     * Starts to read the topology without blocking, or refuses. One of the callbacks comes on a later turn of the loop.
     *
     * @param found gets a full topology, which Muster cuts to the CPUs that the daemon may use
     * @return what stops the reading when its time is up, or nothing if the next source is to be asked
     */
    Optional<Runnable> read(Node node, TopologyQuery query, Consumer<Topology> found, Consumer<Refusal> failed);
}
