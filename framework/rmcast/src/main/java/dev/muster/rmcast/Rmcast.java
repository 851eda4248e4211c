package dev.muster.rmcast;

import dev.muster.core.Bytes;
import dev.muster.core.Component;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.routed.Messenger;
import org.osgi.annotation.versioning.ConsumerType;

/** Carries a Java rank's messages to many receivers. One component serves a job, and every rank opens it. */
@ConsumerType
public interface Rmcast extends Component {
    String FRAMEWORK = "rmcast";

    Parameter<Integer> QUEUE = Parameter.integer(
            "rmcast_base_queue",
            4 << 20,
            1024,
            1 << 30,
            "Bytes from one sender that may wait at a channel's receiver before the sender is held back");

    /**
     * Opening must be cheap, since most ranks never use a channel.
     *
     * @param messenger among the job's ranks
     * @param key the job's secret
     */
    Channels open(Node node, Messenger messenger, Bytes key, Channels.Listener listener);
}
