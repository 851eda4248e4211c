package dev.muster.iof.json;

import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.core.Ranges;
import dev.muster.iof.Iof;
import dev.muster.iof.JobEvent;
import dev.muster.iof.Output;
import dev.muster.iof.OutputRequest;
import dev.muster.iof.RankRequests;
import dev.muster.iof.Sink;
import dev.muster.services.JobStreams;
import dev.muster.services.Services;

/** Writes the ranks' output and the job's events to standard output, as JSON Lines. */
@Provides(framework = Iof.FRAMEWORK, name = "json", priority = 30)
public final class JsonIof implements Iof {
    @Override
    public Sink open(Node node, OutputRequest request, Sink.Listener listener) {
        JobStreams streams = Services.of(node).streams();
        RankRequests requests = new RankRequests(request);
        return new Sink() {
            @Override
            public void restarted(OutputRequest next, Ranges ranks) {
                requests.restarted(next, ranks);
            }

            @Override
            public void write(Output output, Runnable written) {
                streams.writeOutput(Records.of(output, requests.of(output.rank())), written);
            }

            @Override
            public boolean wantsRankEvents() {
                return true;
            }

            @Override
            public void event(JobEvent event) {
                streams.writeOutput(Records.of(event, request), () -> {});
            }

            @Override
            public void close(Runnable closed) {
                streams.whenWritten(closed);
            }
        };
    }
}
