package dev.muster.routed;

import dev.muster.core.Component;
import dev.muster.core.Node;
import org.osgi.annotation.versioning.ConsumerType;

/** Decides the tree along which messages travel. One component serves a run. */
@ConsumerType
public interface Routed extends Component {
    String FRAMEWORK = "routed";

    /** Returns the tree over the members 0 to {@code size - 1}. Every node must work out the same one. */
    Routes open(Node node, int size);
}
