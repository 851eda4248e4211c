package dev.muster.iof;

import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.services.JobStreams;
import dev.muster.services.Services;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.function.Function;

/** Writes the ranks' output to the job's streams in place of the console, with a label before each line. */
public final class LabellingSink implements Sink {
    private record Lines(LineLabels output, LineLabels errors) {}

    /** The jobs that one spawns write to its streams, and must know whether a line there is unfinished. */
    private static final Map<JobStreams, Lines> LINES = Collections.synchronizedMap(new WeakHashMap<>());

    private final JobStreams streams;
    private final RankRequests requests;
    private final Function<Output, String> label;
    private final Lines lines;

    /** The label comes before the time and the rank, where the user asks for those. It may be empty. */
    public LabellingSink(Node node, OutputRequest request, Function<Output, String> label) {
        requests = new RankRequests(request);
        this.label = label;
        streams = Services.of(node).streams();
        lines = LINES.computeIfAbsent(streams, joinable -> {
            LineLabels output = new LineLabels();
            return new Lines(output, joinable.areJoined() ? output : new LineLabels());
        });
    }

    @Override
    public void write(Output output, Runnable written) {
        OutputRequest request = requests.of(output.rank());
        String first = label.apply(output);
        Optional<RankPattern> copyTag = request.layout().copyTag();
        if (copyTag.isPresent() && request.goesToFile(output.rank(), output.channel())) {
            first += copyTag.get().fill(request, output);
        }
        if (output.channel() == Output.Channel.STDERR) {
            streams.writeErrors(lines.errors.apply(first, request, output), written);
        } else {
            streams.writeOutput(lines.output.apply(first, request, output), written);
        }
    }

    @Override
    public void restarted(OutputRequest request, Ranges ranks) {
        requests.restarted(request, ranks);
    }

    @Override
    public boolean replacesConsole() {
        return true;
    }

    @Override
    public boolean mixesStreams() {
        return streams.areJoined();
    }

    @Override
    public void close(Runnable closed) {
        streams.whenWritten(closed);
    }
}
