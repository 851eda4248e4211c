package dev.muster.sim;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.plm.Plm;
import dev.muster.plm.Starter;
import java.util.List;
import java.util.Optional;

/** Starts daemons as ssh does: along the tree, one command after another. */
@Provides(framework = Plm.FRAMEWORK, name = "sim", priority = 0, variable = SimNode.VARIABLE)
public final class SimPlm implements Plm {
    public SimPlm() {}

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(Model.COMMAND, Model.START);
    }

    @Override
    public Optional<String> declines(Node node) {
        return SimNode.declineIfReal(node);
    }

    @Override
    public Starter open(Node node, List<String> command, Starter.Listener listener) {
        return new SimStarter((SimNode) node, listener);
    }
}
