package dev.muster.grpcomm;

import dev.muster.core.Component;
import dev.muster.core.Node;
import dev.muster.routed.Messenger;
import org.osgi.annotation.versioning.ConsumerType;

/** An algorithm for barrier and allgather. */
@ConsumerType
public interface Grpcomm extends Component {
    String FRAMEWORK = "grpcomm";

    /** Called on every daemon, since one that takes no part in an operation may have to relay it. */
    Collectives open(Node node, Messenger messenger);

    /**
     * Says whether this component is to serve an operation. The components are asked in the order of the user's list, or
     * else of their priorities, and the first that takes it serves. One that is alone on the list serves whatever it says.
     *
     * <p>Each member asks for itself, so the answer must follow from the facts and the node's parameters alone. It must
     * be quick and change nothing, and may be asked for an operation that never starts.
     */
    default Bid bid(Node node, OperationFacts operation) {
        return Bid.ABSTAIN;
    }
}
