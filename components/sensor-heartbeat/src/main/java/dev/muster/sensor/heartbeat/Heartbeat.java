package dev.muster.sensor.heartbeat;

import dev.muster.core.Loop;
import dev.muster.sensor.Liveness;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Counts its own beats and not the time, so a process that was itself stopped or starved blames nobody. */
final class Heartbeat implements Liveness {
    private static final int BEATS_PER_TIMEOUT = 20;
    /** A daemon that has missed this many is sent no more, so that it gives up even if only its own are lost. */
    private static final int BEATS_ON_TRUST = 3;
    /** With those on trust, and one beat of slack at each end, this stays below the whole timeout. */
    private static final int BEATS_OF_LEASE = 14;

    private static final int NOBODY = -1;

    private final Loop loop;
    private final Duration interval;
    private final Neighbours neighbours;
    private final Map<Integer, Integer> missed = new TreeMap<>();
    private int launcher = NOBODY;
    private Loop.Timer next;
    private boolean suspended;

    Heartbeat(Loop loop, Duration timeout, Neighbours neighbours) {
        this.loop = loop;
        this.interval = Duration.ofNanos(timeout.toNanos() / BEATS_PER_TIMEOUT);
        this.neighbours = neighbours;
        next = loop.after(interval, this::tick);
    }

    @Override
    public void watchLauncher(int daemon) {
        launcher = daemon;
    }

    @Override
    public void watchStarted(int daemon) {
        missed.put(daemon, 0);
    }

    @Override
    public void heard(int daemon) {
        if (daemon == launcher || missed.containsKey(daemon)) {
            missed.put(daemon, 0);
        }
    }

    @Override
    public void forget(int daemon) {
        missed.remove(daemon);
        launcher = daemon == launcher ? NOBODY : launcher;
    }

    @Override
    public void suspend(boolean suspended) {
        this.suspended = suspended;
        missed.replaceAll((_, _) -> 0);
    }

    @Override
    public void close() {
        next.cancel();
        missed.clear();
    }

    private void tick() {
        next = loop.after(interval, this::tick);
        if (suspended) {
            return;
        }
        if (launcher != NOBODY) {
            neighbours.beat(launcher);
        }
        for (int daemon : List.copyOf(missed.keySet())) {
            Integer count = missed.computeIfPresent(daemon, (_, before) -> before + 1);
            if (count == null) {
                continue;
            }
            if (count >= (daemon == launcher ? BEATS_OF_LEASE : BEATS_PER_TIMEOUT)) {
                forget(daemon);
                neighbours.silent(
                        daemon, "it has fallen silent (--mca " + HeartbeatSensor.TIMEOUT.name() + " SECONDS)");
            } else if (daemon != launcher && count <= BEATS_ON_TRUST) {
                neighbours.beat(daemon);
            }
        }
    }
}
