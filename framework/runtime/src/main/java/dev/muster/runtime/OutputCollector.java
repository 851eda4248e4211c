package dev.muster.runtime;

import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.iof.Output;
import dev.muster.iof.Sink;
import dev.muster.oob.Lane;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Hands the ranks' output to the sinks, and gives credit for more as they write it. */
final class OutputCollector {
    private final Router router;
    private final List<Sink> sinks;
    private final int window;
    private final Map<Integer, Integer> owed = new HashMap<>();
    private long messagesWritten;
    private boolean closed;

    OutputCollector(Router router, List<Sink> sinks, int window) {
        this.router = router;
        this.sinks = sinks;
        this.window = window;
        router.listen(Tags.OUTPUT, this::received);
    }

    /** Rises as long as output is not stuck. */
    long progress() {
        return messagesWritten;
    }

    void close(Runnable callback) {
        closed = true;
        Countdown all = new Countdown(sinks.size() + 1, callback);
        for (Sink sink : sinks) {
            sink.close(all);
        }
        all.run();
    }

    private void received(int daemon, WireReader message) {
        if (closed) {
            return;
        }
        Output output = new Output(
                message.integer(),
                message.flag() ? Output.Channel.STDERR : Output.Channel.STDOUT,
                message.rest().flat(),
                Instant.now());
        int cost = output.data().length() + OutputPump.MESSAGE_COST;
        Countdown all = new Countdown(sinks.size() + 1, () -> written(daemon, cost));
        for (Sink sink : sinks) {
            sink.write(output, all);
        }
        all.run();
    }

    private void written(int daemon, int cost) {
        messagesWritten++;
        int due = owed.merge(daemon, cost, Integer::sum);
        if (due >= window / 4 && !closed) {
            owed.remove(daemon);
            router.send(
                    daemon,
                    Tags.OUTPUT_CREDIT,
                    Lane.CONTROL,
                    new WireWriter().number(due).toBytes());
        }
    }
}
