package dev.muster.iof.console;

import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.iof.Iof;
import dev.muster.iof.LabellingSink;
import dev.muster.iof.OutputRequest;
import dev.muster.iof.Sink;

/** Writes the ranks' output and errors to Muster's own. */
@Provides(framework = Iof.FRAMEWORK, name = "console", priority = 50)
public final class ConsoleIof implements Iof {
    @Override
    public Sink open(Node node, OutputRequest request, Sink.Listener listener) {
        return new LabellingSink(node, request, _ -> "");
    }
}
