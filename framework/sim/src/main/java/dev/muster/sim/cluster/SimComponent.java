package dev.muster.sim.cluster;

import dev.muster.core.Component;
import dev.muster.core.Node;
import java.util.Optional;

/** A component that serves simulated nodes only. */
public abstract class SimComponent implements Component {
    /** Set on simulated nodes alone, so that a real run does not load the simulator's components. */
    public static final String VARIABLE = "MUSTER_SIMULATED";

    @Override
    public Optional<String> declines(Node node) {
        try {
            SimNode _ = node.facility(SimNode.class);
            return Optional.empty();
        } catch (IllegalArgumentException e) {
            return Optional.of("it serves only 'muster sim'");
        }
    }
}
