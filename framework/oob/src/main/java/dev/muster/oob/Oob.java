package dev.muster.oob;

import dev.muster.core.Bytes;
import dev.muster.core.Component;
import dev.muster.core.Node;
import org.osgi.annotation.versioning.ConsumerType;

/** Carries frames between two processes. One component serves a run. */
@ConsumerType
public interface Oob extends Component {
    String FRAMEWORK = "oob";

    /** The longest frame. A transport drops a peer that announces a longer one. */
    int MAX_FRAME_BYTES = 1 << 30;

    /**
     * Opens this node's end, or refuses.
     *
     * @param secret known to the run's daemons alone; nothing from a peer that has not proved it reaches the listener
     */
    Transport open(Node node, Bytes secret, Transport.Listener listener);
}
