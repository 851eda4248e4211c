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
}
