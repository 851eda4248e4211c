package dev.muster.iof.console;

import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.iof.Iof;
import dev.muster.iof.LineLabels;
import dev.muster.iof.Output;
import dev.muster.iof.OutputRequest;
import dev.muster.iof.Sink;
import dev.muster.posix.StandardStreams;
import dev.muster.posix.UserOutput;

/** Writes the ranks' output and errors to Muster's own. */
@Provides(framework = Iof.FRAMEWORK, name = "console", priority = 50)
public final class ConsoleIof implements Iof {
    @Override
    public Sink open(Node node, OutputRequest request, Sink.Listener listener) {
        UserOutput streams = node.facility(UserOutput.class);
        LineLabels outputLabels = new LineLabels(request);
        LineLabels errorLabels = streams.areJoined() ? outputLabels : new LineLabels(request);
        return new Sink() {
            @Override
            public void write(Output output, Runnable written) {
                boolean errors = output.channel() == Output.Channel.STDERR;
                streams.writeRanksOutput(
                        errors ? StandardStreams.ERROR : StandardStreams.OUTPUT,
                        (errors ? errorLabels : outputLabels).apply(output),
                        listener::readerLeft,
                        listener::failed,
                        written);
            }

            @Override
            public void close(Runnable closed) {
                streams.whenWritten(closed);
            }
        };
    }
}
