package dev.muster.runtime;

import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.iof.Output;
import dev.muster.oob.Lane;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Takes the ranks' output from the daemons, and gives credit for more as it is written. */
final class OutputCollector {
    private final Channel channel;
    private final JobOutput sinks;
    private final int window;
    private final Map<Integer, Integer> owed = new HashMap<>();

    OutputCollector(Channel channel, JobOutput sinks, int window) {
        this.channel = channel;
        this.sinks = sinks;
        this.window = window;
        channel.listen(Tags.OUTPUT, this::received);
    }

    private void received(int daemon, WireReader message) {
        Output output = new Output(
                message.integer(),
                message.flag() ? Output.Channel.STDERR : Output.Channel.STDOUT,
                message.rest(),
                Instant.now());
        int cost = output.data().length() + OutputPump.MESSAGE_COST;
        sinks.write(output, () -> written(daemon, cost));
    }

    private void written(int daemon, int cost) {
        int due = owed.merge(daemon, cost, Integer::sum);
        if (due >= window / 4) {
            owed.remove(daemon);
            channel.send(
                    daemon,
                    Tags.OUTPUT_CREDIT,
                    Lane.CONTROL,
                    new WireWriter().number(due).toBytes());
        }
    }
}
