package dev.muster.sim;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.oob.Oob;
import dev.muster.oob.Transport;
import java.util.List;
import java.util.Optional;

/** Carries frames by reference, in the time that the model gives. */
@Provides(framework = Oob.FRAMEWORK, name = "sim", priority = 0, variable = SimNode.VARIABLE)
public final class SimOob implements Oob {
    static final Parameter<Boolean> ANY_PEER = Parameter.flag(
            "oob_sim_any_peer", true, "Whether any daemon can be reached, as by tcp, or only neighbours, as by stdio");

    public SimOob() {}

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(Model.LATENCY, Model.BANDWIDTH, Model.MESSAGE, Model.CONNECT, ANY_PEER);
    }

    @Override
    public Optional<String> declines(Node node) {
        return SimNode.declineIfReal(node);
    }

    @Override
    public Transport open(Node node, Bytes secret, Transport.Listener listener) {
        return new SimTransport((SimNode) node, listener);
    }
}
