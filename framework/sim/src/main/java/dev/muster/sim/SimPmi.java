package dev.muster.sim;

import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.pmi.Pmi;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.PmiSession;
import java.util.Optional;

/** Takes simulated ranks through their fences, with no store that would copy every key to every node. */
@Provides(framework = Pmi.FRAMEWORK, name = "sim", priority = 0, variable = SimNode.VARIABLE)
public final class SimPmi implements Pmi {
    public SimPmi() {}

    @Override
    public Optional<String> declines(Node node) {
        return SimNode.declineIfReal(node);
    }

    @Override
    public PmiSession open(Node node, PmiHost host) {
        return new SimSession(node.facility(SimNode.class), host);
    }
}
