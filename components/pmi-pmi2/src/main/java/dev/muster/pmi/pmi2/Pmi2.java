package dev.muster.pmi.pmi2;

import dev.muster.core.Conduit;
import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.core.Ranges;
import dev.muster.pmi.Pmi;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.PmiSession;
import dev.muster.pmi.shared.SocketSession;
import dev.muster.pmi.shared.Worlds;

/** Serves PMI-2 on the socket that each rank has as {@code PMI_FD}. */
@Provides(framework = Pmi.FRAMEWORK, name = "pmi2", priority = 20)
public final class Pmi2 implements Pmi {
    @Override
    public PmiSession open(Node node, PmiHost host) {
        return new SocketSession("2") {
            private final Worlds worlds = new Worlds(host);

            @Override
            public void lost(Ranges ranks, String why) {
                worlds.lost(ranks, why);
            }

            @Override
            protected void serve(int rank, Conduit socket) {
                new Pmi2Client(host, worlds.join(rank), rank, socket).greet();
            }
        };
    }
}
