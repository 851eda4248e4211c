package dev.muster.runtime;

import dev.muster.core.Bytes;
import dev.muster.oob.Lane;
import dev.muster.routed.shared.Router;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Reads the head's standard input for ranks that cannot inherit it, no faster than the slowest takes it. */
final class InputForwarder {
    private final Router router;
    private final UserTerminal terminal;
    private final JobSpec spec;

    /** How far each daemon with a reader lets the head read. */
    private final Map<Integer, Long> limits = new HashMap<>();

    /** How many daemons stand at each limit. */
    private final TreeMap<Long, Integer> daemonsAtLimit = new TreeMap<>();

    private long sent;
    private boolean reading;
    private boolean ended;

    InputForwarder(Router router, UserTerminal terminal, JobSpec spec) {
        this.router = router;
        this.terminal = terminal;
        this.spec = spec;
        daemonsAtLimit.put(
                0L, spec.inputRank() == JobRequest.ALL_RANKS ? spec.daemons().size() : 1);
        router.listen(Tags.INPUT_CREDIT, (daemon, message) -> {
            long limit = message.number();
            long before = Objects.requireNonNullElse(limits.put(daemon, limit), 0L);
            if (daemonsAtLimit.merge(before, -1, Integer::sum) == 0) {
                daemonsAtLimit.remove(before);
            }
            daemonsAtLimit.merge(limit, 1, Integer::sum);
            readIfWanted();
        });
    }

    void stop() {
        ended = true;
    }

    private void readIfWanted() {
        long limit = daemonsAtLimit.firstKey();
        if (!reading && !ended && sent < limit && limit != InputFeed.WANTS_NO_MORE) {
            reading = true;
            terminal.readInput(this::forward);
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
            router.broadcast(Tags.INPUT, Lane.BULK, data);
        } else {
            router.send(spec.daemonOf(spec.inputRank()), Tags.INPUT, Lane.BULK, data);
        }
        readIfWanted();
    }
}
