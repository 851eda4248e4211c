package dev.muster.ess.singleton;

import dev.muster.core.Node;
import dev.muster.ess.Ess;
import dev.muster.testkit.EssContract;
import java.util.List;

class SingletonEssTest extends EssContract {
    @Override
    protected Ess component() {
        return new SingletonEss();
    }

    @Override
    protected List<Node> ranks() {
        return List.of(nodeWith("HOME=/home/ada"));
    }
}
