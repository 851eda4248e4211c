package dev.muster.runtime.launch;

import dev.muster.core.protocol.CreditWindow;
import dev.muster.iof.Output;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.protocol.LaunchMessages.OutputCredit;
import dev.muster.runtime.protocol.LaunchMessages.OutputData;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Takes the ranks' output from the daemons, and gives credit for more as it is written. */
final class OutputCollector {
    private final TypedMessenger channel;
    private final JobOutput sinks;
    private final int window;
    private final Map<Integer, CreditWindow.Acknowledger> credits = new HashMap<>();

    OutputCollector(TypedMessenger channel, JobOutput sinks, int window) {
        this.channel = channel;
        this.sinks = sinks;
        this.window = window;
        channel.listen(OutputData.class, this::received);
    }

    private void received(int daemon, OutputData message) {
        CreditWindow.Acknowledger credit = credits.computeIfAbsent(
                daemon,
                _ -> new CreditWindow.Acknowledger(window, total -> channel.send(daemon, new OutputCredit(total))));
        Output.Channel stream = message.errors() ? Output.Channel.STDERR : Output.Channel.STDOUT;
        long cost = message.cost();
        sinks.write(new Output(message.rank(), stream, message.data(), Instant.now()), () -> credit.consumed(cost));
    }
}
