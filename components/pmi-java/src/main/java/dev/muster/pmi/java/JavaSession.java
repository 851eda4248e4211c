package dev.muster.pmi.java;

import dev.muster.core.Conduit;
import dev.muster.core.Environment;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.ess.JavaRankProtocol;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.PmiSession;
import dev.muster.services.LocalSockets;
import org.jspecify.annotations.Nullable;

/** The listening socket. This is all that a job pays for if none of its ranks joins. */
final class JavaSession implements PmiSession, LocalSockets.Listener {
    private final PmiHost host;
    private String address;
    private LocalSockets.@Nullable ListeningSocket socket;
    private @Nullable JavaRanks ranks;

    JavaSession(LocalSockets sockets, PmiHost host) {
        this.host = host;
        try {
            socket = sockets.listen(host.scratch(), this);
            address = socket.path();
        } catch (Refusal e) {
            // Only a rank that joins need fail for this.
            address = e.getMessage().split("\n", 2)[0];
        }
    }

    @Override
    public void prepare(int rank, Environment environment) {
        environment.set(JavaRankProtocol.VARIABLE, address);
    }

    @Override
    public void accepted(Conduit connection) {
        ranks().admit(connection);
    }

    @Override
    public void failed(Refusal reason) {
        host.fail(reason);
    }

    @Override
    public void lost(Ranges lost, String why) {
        ranks().lost(lost, why);
    }

    @Override
    public void close() {
        if (socket != null) {
            socket.close();
        }
        if (ranks != null) {
            ranks.close();
        }
    }

    private JavaRanks ranks() {
        if (ranks == null) {
            ranks = new JavaRanks(host);
        }
        return ranks;
    }
}
