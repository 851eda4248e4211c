package dev.muster.runtime;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.oob.Lane;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Reads the head's standard input for ranks that cannot inherit it, no faster than the slowest takes it. */
final class InputForwarder {
    private final Channel channel;
    private final UserTerminal terminal;
    private final JobSpec spec;
    private final Consumer<Refusal> failed;

    /** How far each daemon with a reader lets the head read. */
    private final Map<Integer, Long> limits = new HashMap<>();

    /** How many daemons stand at each limit. */
    private final TreeMap<Long, Integer> daemonsAtLimit = new TreeMap<>();

    private long sent;
    private boolean reading;
    private boolean ended;

    InputForwarder(Channel channel, UserTerminal terminal, JobSpec spec, Consumer<Refusal> failed) {
        this.failed = failed;
        this.channel = channel;
        this.terminal = terminal;
        this.spec = spec;
        daemonsAtLimit.put(
                0L, spec.inputRank() == JobRequest.ALL_RANKS ? spec.daemons().size() : 1);
        channel.listen(Tags.INPUT_CREDIT, (daemon, message) -> allowed(daemon, message.number()));
    }

    /** A daemon that is gone must not hold up the others' input. */
    void lost(int daemon) {
        if (spec.inputRank() == JobRequest.ALL_RANKS) {
            allowed(daemon, InputFeed.WANTS_NO_MORE);
        }
    }

    private void allowed(int daemon, long limit) {
        long before = limits.getOrDefault(daemon, 0L);
        if (limit > before) {
            limits.put(daemon, limit);
            if (daemonsAtLimit.merge(before, -1, Integer::sum) == 0) {
                daemonsAtLimit.remove(before);
            }
            daemonsAtLimit.merge(limit, 1, Integer::sum);
            readIfWanted();
        }
    }

    void stop() {
        ended = true;
    }

    private void readIfWanted() {
        long limit = daemonsAtLimit.firstKey();
        if (!reading && !ended && sent < limit && limit != InputFeed.WANTS_NO_MORE) {
            reading = true;
            terminal.readInput(this::forward, this::fail);
        }
    }

    /** The ranks get no end of file, which would pass off half of the input as the whole. */
    private void fail(String why) {
        if (!ended) {
            ended = true;
            failed.accept(new Refusal(
                    "cannot read standard input: " + why,
                    "Check where it comes from. If the job needs none, add --stdin none."));
        }
    }

    private void forward(Bytes data) {
        if (ended) {
            return;
        }
        reading = false;
        ended = data.isEmpty();
        sent += data.length();
        if (spec.inputRank() == JobRequest.ALL_RANKS) {
            channel.broadcast(Tags.INPUT, Lane.BULK, data);
        } else {
            channel.send(spec.daemonOf(spec.inputRank()), Tags.INPUT, Lane.BULK, data);
        }
        readIfWanted();
    }
}
