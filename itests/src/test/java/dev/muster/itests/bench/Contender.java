package dev.muster.itests.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** One side of a contest, and its runs so far. A run that hangs or is wrong is counted, and left out of the figures. */
final class Contender {
    private static final int FAILURES_TO_DROP = 3;

    final String name;
    final Optional<Trial> warmUp;
    final Trial timed;
    /** A limit for each run that is shorter than the contest's, for a peer that is known to hang. */
    final Optional<Duration> limit;

    private final List<Outcome.Good> good = new ArrayList<>();
    private int hung;
    private int wrong;
    private int failuresRunning;

    Contender(String name, Trial warmUp, Trial timed) {
        this(name, Optional.of(warmUp), timed);
    }

    Contender(String name, Optional<Trial> warmUp, Trial timed) {
        this(name, warmUp, timed, Optional.empty());
    }

    Contender(String name, Optional<Trial> warmUp, Trial timed, Optional<Duration> limit) {
        this.name = name;
        this.warmUp = warmUp;
        this.timed = timed;
        this.limit = limit;
    }

    void count(Outcome outcome) {
        switch (outcome) {
            case Outcome.Good run -> good.add(run);
            case Outcome.Hung _ -> hung++;
            case Outcome.Wrong _ -> wrong++;
        }
        failuresRunning = outcome instanceof Outcome.Good ? 0 : failuresRunning + 1;
    }

    boolean isDropped() {
        return failuresRunning >= FAILURES_TO_DROP;
    }

    int good() {
        return good.size();
    }

    int hung() {
        return hung;
    }

    int wrong() {
        return wrong;
    }

    int failures() {
        return hung + wrong;
    }

    /** Not a number if no run was good, like the other figures. */
    double medianMs() {
        return median(Outcome.Good::ms);
    }

    double medianWholeMs() {
        return median(Outcome.Good::wholeMs);
    }

    double medianCpuMs() {
        return median(Outcome.Good::cpuMs);
    }

    double peakMb() {
        return good.stream().mapToDouble(Outcome.Good::peakMb).max().orElse(Double.NaN);
    }

    double totalMs() {
        return good.stream()
                .mapToDouble(run -> run.ms() * timed.loop().orElse(1))
                .sum();
    }

    private double median(ToDoubleFunction<Outcome.Good> figure) {
        double[] sorted = good.stream().mapToDouble(figure).sorted().toArray();
        return sorted.length == 0 ? Double.NaN : (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
