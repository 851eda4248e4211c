package dev.muster.routed.tree;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.routed.Routed;
import dev.muster.routed.Routes;
import java.util.List;

/** A tree in which every daemon has up to the same number of children. */
@Provides(framework = Routed.FRAMEWORK, name = "tree", priority = 50)
public final class TreeRouted implements Routed {
    private static final Parameter<Integer> RADIX =
            Parameter.integer("routed_tree_radix", 32, 1, Integer.MAX_VALUE, "The most children that a daemon has.");

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(RADIX);
    }

    @Override
    public Routes open(Node node, int size) {
        return new RadixTree(size, node.get(RADIX));
    }
}
