package dev.muster.sim.cluster;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.oob.Oob;
import dev.muster.oob.Transport;
import java.util.List;

/** Carries frames by reference, in the time that the model gives. */
@Provides(framework = Oob.FRAMEWORK, name = "sim", priority = 0, variable = SimComponent.VARIABLE)
public final class SimOob extends SimComponent implements Oob {
    public static final Parameter<Boolean> ANY_PEER = Parameter.flag(
            "oob_sim_any_peer", true, "Whether any daemon can be reached, as by tcp, or only neighbours, as by stdio");

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(CostModel.LATENCY, CostModel.BANDWIDTH, CostModel.MESSAGE, CostModel.CONNECT, ANY_PEER);
    }

    @Override
    public Transport open(Node node, Bytes secret, Transport.Listener listener) {
        return new SimTransport(node.facility(SimNode.class), listener);
    }
}
