package dev.muster.sim;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.odls.Conditions;
import dev.muster.odls.LocalRanks;
import dev.muster.odls.Odls;
import dev.muster.odls.RankSpec;
import java.util.List;
import java.util.Optional;

/** Starts ranks that follow the simulated job's script. */
@Provides(framework = Odls.FRAMEWORK, name = "sim", priority = 0, variable = SimNode.VARIABLE)
public final class SimOdls implements Odls {
    public SimOdls() {}

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(Model.SPAWN);
    }

    @Override
    public Optional<String> declines(Node node) {
        return SimNode.declineIfReal(node);
    }

    @Override
    public LocalRanks launch(Node node, Conditions conditions, List<RankSpec> ranks, LocalRanks.Listener listener) {
        return new SimRanks(node.facility(SimNode.class), ranks, listener);
    }
}
