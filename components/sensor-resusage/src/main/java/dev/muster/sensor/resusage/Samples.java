package dev.muster.sensor.resusage;

import dev.muster.core.Loop;
import dev.muster.odls.LocalRanks;
import dev.muster.sensor.RankHistory;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** The newest samples of each rank. */
final class Samples implements RankHistory {
    private record Sample(long atMs, long cpuMs, long residentKb) {}

    private final Loop loop;
    private final Duration interval;
    private final int kept;
    private final Supplier<Map<Integer, LocalRanks.Usage>> usage;
    private final Map<Integer, Deque<Sample>> samples = new HashMap<>();
    private Loop.Timer next = Loop.Timer.NONE;

    Samples(Loop loop, Duration interval, int kept, Supplier<Map<Integer, LocalRanks.Usage>> usage) {
        this.loop = loop;
        this.interval = interval;
        this.kept = kept;
        this.usage = usage;
        take();
    }

    private void take() {
        next = loop.after(interval, this::take);
        usage.get().forEach((rank, used) -> {
            Deque<Sample> own = samples.computeIfAbsent(rank, _ -> new ArrayDeque<>());
            own.add(new Sample(loop.nowNs() / 1_000_000, used.cpuMs(), used.residentKb()));
            if (own.size() > kept) {
                own.remove();
            }
        });
    }

    @Override
    public String describe(int rank) {
        Deque<Sample> own = samples.get(rank);
        long spanMs = own == null ? 0 : own.getLast().atMs - own.getFirst().atMs;
        if (own == null || spanMs == 0) {
            return "";
        }
        Sample first = own.getFirst();
        Sample last = own.getLast();
        // The time of a child that has exited may have dropped out of the sum.
        long cpuPercent = Math.max(0, 100 * (last.cpuMs - first.cpuMs) / spanMs);
        return cpuPercent + "% CPU and " + first.residentKb / 1024 + " to " + last.residentKb / 1024 + " MB over "
                + Math.ceilDiv(spanMs - 100, 1000) + " s";
    }

    @Override
    public void close() {
        next.cancel();
    }
}
