package dev.muster.pmi.pmix;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.pmi.Pmi;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.PmiSession;
import java.util.List;

/** Serves PMIx through the system's libpmix, which is loaded when the first rank connects. */
@Provides(framework = Pmi.FRAMEWORK, name = "pmix", priority = 10)
public final class Pmix implements Pmi {
    static final Parameter<String> LIBRARY = Parameter.text(
            "pmi_pmix_library",
            "libpmix.so.2",
            "The libpmix to load, 4.2 or newer: a path, or a name for the system's loader");

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(LIBRARY);
    }

    @Override
    public PmiSession open(Node node, PmiHost host) {
        return new PmixSession(node, host);
    }

    @Override
    public void examine(Node node) {
        Library _ = new Library(node.get(LIBRARY));
    }
}
