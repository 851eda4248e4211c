package dev.muster.runtime;

import dev.muster.core.Loop;
import dev.muster.routed.shared.Router;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntConsumer;

/**
 * Finds neighbours that have fallen silent, since a host that crashes closes no connection. It counts its own beats
 * and not the time, so a process that was itself stopped blames nobody.
 */
final class Pulse {
    private static final int BEATS_PER_LIMIT = 5;

    private final Loop loop;
    private final Duration limit;
    private final IntConsumer beat;
    private final IntConsumer silent;
    private final Map<Integer, Integer> beatsUnanswered = new TreeMap<>();
    private Loop.Timer next = Loop.Timer.NONE;

    /** A limit of zero is none. */
    Pulse(Loop loop, Duration limit, IntConsumer beat, IntConsumer silent) {
        this.loop = loop;
        this.limit = limit;
        this.beat = beat;
        this.silent = silent;
        if (limit.isPositive()) {
            next = loop.after(Durations.part(limit, BEATS_PER_LIMIT), this::tick);
        }
    }

    void watch(int neighbour) {
        beatsUnanswered.put(neighbour, 0);
    }

    void heard(int peer) {
        beatsUnanswered.replace(peer, 0);
    }

    void forget(int neighbour) {
        beatsUnanswered.remove(neighbour);
    }

    void stop() {
        next.cancel();
        beatsUnanswered.clear();
    }

    private void tick() {
        next = loop.after(Durations.part(limit, BEATS_PER_LIMIT), this::tick);
        for (int neighbour : List.copyOf(beatsUnanswered.keySet())) {
            Integer missed = beatsUnanswered.get(neighbour);
            if (missed == null) {
                continue;
            }
            // The head is silent for as long as Ctrl-Z has stopped it.
            if (missed < BEATS_PER_LIMIT || neighbour == Router.HEAD) {
                beatsUnanswered.put(neighbour, missed + 1);
                beat.accept(neighbour);
            } else {
                forget(neighbour);
                silent.accept(neighbour);
            }
        }
    }
}
