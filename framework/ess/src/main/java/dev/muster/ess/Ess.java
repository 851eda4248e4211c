package dev.muster.ess;

import dev.muster.core.Component;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import java.time.Duration;
import org.osgi.annotation.versioning.ConsumerType;

/** Tells a Java rank who it is. The first component that does not decline serves it. */
@ConsumerType
public interface Ess extends Component {
    String FRAMEWORK = "ess";

    /** How long a rank without a daemon waits for the others to start. */
    Parameter<Duration> JOIN_TIMEOUT = Parameter.seconds(
            "ess_base_timeout",
            120,
            "Seconds that a Java rank without a daemon waits for the others to start; 0 is no limit");

    /**
     * Finds this rank's place, or refuses. It is called on the joining thread, and may block. {@link Node#self} is not
     * known yet, here and in {@link #declines}, and the loop need not run.
     */
    Membership open(Node node);
}
