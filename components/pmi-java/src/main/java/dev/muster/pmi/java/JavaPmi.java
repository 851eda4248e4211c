package dev.muster.pmi.java;

import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.pmi.Pmi;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.PmiSession;
import dev.muster.services.Services;

/** Serves ranks that use Muster's Java library, over a Unix socket in a private folder. */
@Provides(framework = Pmi.FRAMEWORK, name = "java", priority = 5)
public final class JavaPmi implements Pmi {
    @Override
    public PmiSession open(Node node, PmiHost host) {
        return new JavaSession(Services.of(node).localSockets(), host);
    }
}
