package org.example.hostname;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.iof.Iof;
import dev.muster.iof.LabellingSink;
import dev.muster.iof.OutputRequest;
import dev.muster.iof.Sink;
import java.util.List;

/** Starts each line of output with the name of its rank's host. Once installed, it serves in place of the console. */
@Provides(framework = Iof.FRAMEWORK, name = "hostname", priority = 10)
public final class HostnameIof implements Iof {
    private static final Parameter<String> SEPARATOR =
            Parameter.text("iof_hostname_separator", ":", "What stands between the host's name and the line");

    public HostnameIof() {}

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(SEPARATOR);
    }

    @Override
    public Sink open(Node node, OutputRequest request, Sink.Listener listener) {
        String separator = node.get(SEPARATOR) + " ";
        return new LabellingSink(node, request, output -> request.namespace().hostOf(output.rank()) + separator);
    }
}
