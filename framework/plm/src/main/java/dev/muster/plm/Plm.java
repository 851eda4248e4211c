package dev.muster.plm;

import dev.muster.core.Component;
import dev.muster.core.Node;
import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/** Starts daemons on other nodes. One component serves a run, and none is opened for a job on one machine. */
@ConsumerType
public interface Plm extends Component {
    String FRAMEWORK = "plm";

    /** A daemon writes this line on standard output before all else. What comes earlier is the login's. */
    String GREETING = "muster daemon here\n";

    /** A daemon's log lines on standard error start with this. */
    String LOG_PREFIX = "muster: [";

    /**
     * Opens this node's means of starting daemons.
     *
     * @param command starts a daemon on any node, once the daemon's index is added as the last argument
     */
    Starter open(Node node, List<String> command, Starter.Listener listener);
}
