package dev.muster.sim.cluster;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.plm.Plm;
import dev.muster.plm.Starter;
import java.util.List;

/** Starts daemons as ssh does: along the tree, one command after another. */
@Provides(framework = Plm.FRAMEWORK, name = "sim", priority = 0, variable = SimComponent.VARIABLE)
public final class SimPlm extends SimComponent implements Plm {
    @Override
    public List<Parameter<?>> parameters() {
        return List.of(CostModel.COMMAND, CostModel.START);
    }

    @Override
    public Starter open(Node node, List<String> command, Starter.Listener listener) {
        return new SimStarter(node.facility(SimNode.class), listener);
    }
}
