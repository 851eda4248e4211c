package dev.muster.sim.jobs;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.odls.Conditions;
import dev.muster.odls.LocalRanks;
import dev.muster.odls.Odls;
import dev.muster.odls.RankSpec;
import dev.muster.sim.cluster.CostModel;
import dev.muster.sim.cluster.SimComponent;
import dev.muster.sim.cluster.SimNode;
import java.util.List;

/** Starts ranks that follow the simulated job's script. */
@Provides(framework = Odls.FRAMEWORK, name = "sim", priority = 0, variable = SimComponent.VARIABLE)
public final class SimOdls extends SimComponent implements Odls {
    @Override
    public List<Parameter<?>> parameters() {
        return List.of(CostModel.SPAWN);
    }

    @Override
    public LocalRanks launch(Node node, Conditions conditions, List<RankSpec> ranks, LocalRanks.Listener listener) {
        return new SimRanks(node.facility(SimNode.class), ranks, listener);
    }
}
