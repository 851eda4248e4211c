package dev.muster.routed.binomial;

import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.routed.Routed;
import dev.muster.routed.Routes;

/** A tree in which no daemon has more than log2 n children, or is more than log2 n hops from the head. */
@Provides(framework = Routed.FRAMEWORK, name = "binomial", priority = 30)
public final class BinomialRouted implements Routed {
    @Override
    public Routes open(Node node, int size) {
        return new BinomialTree(size);
    }
}
