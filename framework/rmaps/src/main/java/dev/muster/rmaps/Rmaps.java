package dev.muster.rmaps;

import dev.muster.core.Component;
import dev.muster.core.Node;
import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ConsumerType;

/** Decides which rank goes where. The first component that accepts the policy maps the whole job. */
@ConsumerType
public interface Rmaps extends Component {
    String FRAMEWORK = "rmaps";

    /** The values of {@code --map-by} that it accepts, as a refusal lists them. */
    List<String> policies();

    /** Returns the mapper for the policy, or nothing if it is not one of this component's. */
    Optional<Mapper> open(Node node, Policy policy);
}
