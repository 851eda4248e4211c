package dev.muster.pmi;

import dev.muster.core.Component;
import dev.muster.core.Node;
import java.util.Map;
import org.osgi.annotation.versioning.ConsumerType;

/** A protocol in which ranks talk to their daemon. Every rank is offered all of them at once. */
@ConsumerType
public interface Pmi extends Component {
    String FRAMEWORK = "pmi";

    /** Called on each node that runs ranks of the job, before they start. Most jobs never speak, so it must be cheap. */
    PmiSession open(Node node, PmiHost host);

    /** Returns other defaults, by the names of its parameters, for daemons that serve one job after another, as a DVM's do. */
    default Map<String, String> defaultsForLastingDaemons() {
        return Map.of();
    }
}
