package dev.muster.sim.jobs;

import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.pmi.Pmi;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.PmiSession;
import dev.muster.sim.cluster.SimComponent;
import dev.muster.sim.cluster.SimNode;

/** Takes simulated ranks through their fences, with no store that would copy every key to every node. */
@Provides(framework = Pmi.FRAMEWORK, name = "sim", priority = 0, variable = SimComponent.VARIABLE)
public final class SimPmi extends SimComponent implements Pmi {
    @Override
    public PmiSession open(Node node, PmiHost host) {
        SimNode daemon = node.facility(SimNode.class);
        // The ranks are launched next, in the same turn of the loop.
        return daemon.provide(SimSession.class, new SimSession(daemon, host));
    }
}
