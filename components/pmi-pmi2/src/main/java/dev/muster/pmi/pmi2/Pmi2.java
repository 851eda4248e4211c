package dev.muster.pmi.pmi2;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.core.Ranges;
import dev.muster.pmi.KeyValueSpace;
import dev.muster.pmi.KeyValueSpaces;
import dev.muster.pmi.MpiConventions;
import dev.muster.pmi.Pmi;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.PmiSession;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Serves PMI-2 on the socket that each rank has as {@code PMI_FD}. */
@Provides(framework = Pmi.FRAMEWORK, name = "pmi2", priority = 20)
public final class Pmi2 implements Pmi {
    @Override
    public PmiSession open(Node node, PmiHost host) {
        return new PmiSession() {
            private @Nullable KeyValueSpaces spaces;
            private @Nullable KeyValueSpace newest;

            @Override
            public void prepare(int rank, Environment environment) {
                MpiConventions.setVariables(environment);
            }

            @Override
            public void lost(Ranges ranks, String why) {
                spaces().lost(ranks);
            }

            @Override
            public void notifyLoss(String namespace, Ranges ranks, int status, Optional<String> lostHost) {
                spaces().notifyLoss();
            }

            @Override
            public boolean adopt(int rank, String greeting, Conduit socket) {
                if (!MpiConventions.asksForVersion(greeting, 2)) {
                    return false;
                }
                newest = spaces().join(rank);
                new Pmi2Client(host, newest, rank, socket).greet();
                return true;
            }

            @Override
            public void answer(Bytes question, Consumer<Bytes> reply) {
                reply.accept(ConnectedJobs.answer(newest, question));
            }

            private KeyValueSpaces spaces() {
                if (spaces == null) {
                    spaces = new KeyValueSpaces(
                            host, MpiConventions.initialValues(host.namespace().map()));
                }
                return spaces;
            }
        };
    }
}
