package dev.muster.iof.json;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.iof.Iof;
import dev.muster.iof.JobEvent;
import dev.muster.iof.Output;
import dev.muster.iof.OutputRequest;
import dev.muster.iof.Sink;
import dev.muster.posix.StandardStreams;
import dev.muster.posix.UserOutput;

/** Writes the ranks' output and the job's events to standard output, as JSON Lines. */
@Provides(framework = Iof.FRAMEWORK, name = "json", priority = 30)
public final class JsonIof implements Iof {
    @Override
    public Sink open(Node node, OutputRequest request, Sink.Listener listener) {
        UserOutput streams = node.facility(UserOutput.class);
        return new Sink() {
            @Override
            public void write(Output output, Runnable written) {
                print(Records.of(output, request.number(), request.namespace().hostOf(output.rank())), written);
            }

            @Override
            public boolean wantsRankEvents() {
                return true;
            }

            @Override
            public void event(JobEvent event) {
                print(Records.of(event, request.number()), () -> {});
            }

            @Override
            public void close(Runnable closed) {
                streams.whenWritten(closed);
            }

            private void print(Bytes lines, Runnable written) {
                streams.writeRanksOutput(
                        StandardStreams.OUTPUT, lines, listener::readerLeft, listener::failed, written);
            }
        };
    }
}
