package dev.muster.runtime;

import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.iof.Output;
import dev.muster.oob.Lane;
import dev.muster.routed.shared.Router;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Takes the ranks' output from the daemons, and gives credit for more as it is written. */
final class OutputCollector {
    private final Router router;
    private final JobOutput sinks;
    private final int window;
    private final Map<Integer, Integer> owed = new HashMap<>();

    OutputCollector(Router router, JobOutput sinks, int window) {
        this.router = router;
        this.sinks = sinks;
        this.window = window;
        router.listen(Tags.OUTPUT, this::received);
    }

    private void received(int daemon, WireReader message) {
        Output output = new Output(
                message.integer(),
                message.flag() ? Output.Channel.STDERR : Output.Channel.STDOUT,
                message.rest().flat(),
                Instant.now());
        int cost = output.data().length() + OutputPump.MESSAGE_COST;
        sinks.write(output, () -> written(daemon, cost));
    }

    private void written(int daemon, int cost) {
        int due = owed.merge(daemon, cost, Integer::sum);
        if (due >= window / 4) {
            owed.remove(daemon);
            router.send(
                    daemon,
                    Tags.OUTPUT_CREDIT,
                    Lane.CONTROL,
                    new WireWriter().number(due).toBytes());
        }
    }
}
