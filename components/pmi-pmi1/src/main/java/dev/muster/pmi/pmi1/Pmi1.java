package dev.muster.pmi.pmi1;

import dev.muster.core.Conduit;
import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.core.Ranges;
import dev.muster.pmi.Pmi;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.PmiSession;
import dev.muster.pmi.shared.SocketSession;
import dev.muster.pmi.shared.Worlds;

/** Serves PMI-1 on the socket that each rank has as {@code PMI_FD}. */
@Provides(framework = Pmi.FRAMEWORK, name = "pmi1", priority = 30)
public final class Pmi1 implements Pmi {
    @Override
    public PmiSession open(Node node, PmiHost host) {
        return new SocketSession("1") {
            private final Worlds worlds = new Worlds(host);

            @Override
            public void lost(Ranges ranks, String why) {
                worlds.lost(ranks, why);
            }

            @Override
            protected void serve(int rank, Conduit socket) {
                new Pmi1Client(host, worlds.join(rank), rank, socket).greet();
            }
        };
    }
}
