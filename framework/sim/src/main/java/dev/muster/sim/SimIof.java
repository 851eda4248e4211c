package dev.muster.sim;

import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.iof.Iof;
import dev.muster.iof.Output;
import dev.muster.iof.OutputRequest;
import dev.muster.iof.Sink;
import java.util.Optional;

/** Drops the output. */
@Provides(framework = Iof.FRAMEWORK, name = "sim", priority = 0, variable = SimNode.VARIABLE)
public final class SimIof implements Iof {
    public SimIof() {}

    @Override
    public Optional<String> declines(Node node) {
        return SimNode.declineIfReal(node);
    }

    @Override
    public Sink open(Node node, OutputRequest request, Sink.Listener listener) {
        return new Sink() {
            @Override
            public void write(Output output, Runnable written) {
                node.loop().post(written);
            }

            @Override
            public void close(Runnable closed) {
                node.loop().post(closed);
            }
        };
    }
}
