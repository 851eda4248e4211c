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
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;

/** Writes the ranks' output and errors to Muster's own. */
@Provides(framework = Iof.FRAMEWORK, name = "console", priority = 50)
public final class ConsoleIof implements Iof {
    private record Labels(LineLabels output, LineLabels errors) {}

    /** The jobs that one spawns write to its streams, and must know whether a line there is unfinished. */
    private static final Map<UserOutput, Labels> LABELS = Collections.synchronizedMap(new WeakHashMap<>());

    @Override
    public Sink open(Node node, OutputRequest request, Sink.Listener listener) {
        UserOutput streams = node.facility(UserOutput.class);
        Labels labels = LABELS.computeIfAbsent(streams, _ -> {
            LineLabels output = new LineLabels();
            return new Labels(output, streams.areJoined() ? output : new LineLabels());
        });
        return new Sink() {
            @Override
            public void write(Output output, Runnable written) {
                boolean errors = output.channel() == Output.Channel.STDERR;
                streams.writeRanksOutput(
                        errors ? StandardStreams.ERROR : StandardStreams.OUTPUT,
                        (errors ? labels.errors : labels.output).apply(request, output),
                        listener::readerLeft,
                        listener::failed,
                        written);
            }

            @Override
            public boolean mixesStreams() {
                return streams.areJoined();
            }

            @Override
            public void close(Runnable closed) {
                streams.whenWritten(closed);
            }
        };
    }
}
