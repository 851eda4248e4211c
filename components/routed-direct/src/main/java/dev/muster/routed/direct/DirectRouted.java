package dev.muster.routed.direct;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.routed.Routed;
import dev.muster.routed.Routes;
import java.util.Optional;

/** No relays: every daemon is the head's child, and sends straight to any other. */
@Provides(framework = Routed.FRAMEWORK, name = "direct", priority = 10)
public final class DirectRouted implements Routed {
    /** The head narrows this to the one in use before it picks a routed component for several hosts. */
    private static final Parameter<String> OOB = Parameter.text("oob", "", "The oob component");

    @Override
    public Optional<String> declines(Node node) {
        return node.get(OOB).equals("stdio")
                ? Optional.of("oob stdio reaches only a daemon's neighbours in the launch tree;"
                        + " direct needs --mca oob tcp")
                : Optional.empty();
    }

    @Override
    public Routes open(Node node, int size) {
        return new Star(size);
    }
}
