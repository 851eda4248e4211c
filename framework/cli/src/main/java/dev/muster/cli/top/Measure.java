package dev.muster.cli.top;

import dev.muster.cli.text.ClockText;
import dev.muster.server.top.RankLoad;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;

/** One of the four things that are shown of each rank. */
enum Measure {
    CPU("CPU", 30, 0.3),
    MEMORY("memory", 32 << 20, 0.25),
    OUTPUT("output", 1024, 0.9),
    QUIET("quiet", 10, 1);

    private static final List<String> UNITS = List.of("B", "KB", "MB", "GB", "TB", "PB");

    private final String noun;
    private final double leastGap;
    private final double leastShare;

    Measure(String noun, double leastGap, double leastShare) {
        this.noun = noun;
        this.leastGap = leastGap;
        this.leastShare = leastShare;
    }

    double of(RankLoad rank) {
        return switch (this) {
            case CPU -> rank.cpuPercent();
            case MEMORY -> rank.memoryBytes();
            case OUTPUT -> rank.outputBytesPerSecond();
            case QUIET -> rank.quietSeconds();
        };
    }

    /** Returns the sum over the living ranks, but for the quiet time that since any of them wrote. */
    double total(List<RankLoad> ranks) {
        DoubleStream values = ranks.stream().filter(RankLoad::isAlive).mapToDouble(this::of);
        return this == QUIET ? values.min().orElse(0) : values.sum();
    }

    String formatTotal(List<RankLoad> ranks) {
        return ranks.stream().anyMatch(RankLoad::isAlive) ? format(total(ranks)) : "-";
    }

    /** A rank that is nearer than this to the median is never an outlier, however alike the others are. */
    double leastGap(double median) {
        return Math.max(leastGap, leastShare * median);
    }

    String outlier(boolean high) {
        return this == QUIET ? "long quiet" : (high ? "high " : "low ") + noun;
    }

    String format(double value) {
        return switch (this) {
            case CPU -> Math.round(value) + "%";
            case MEMORY -> bytes(value);
            case OUTPUT -> bytes(value) + "/s";
            case QUIET -> value < 60 ? (long) value + " s" : ClockText.of((long) value);
        };
    }

    private static String bytes(double count) {
        double scaled = count;
        int unit = 0;
        while (scaled >= 999.5 && unit < UNITS.size() - 1) {
            scaled /= 1024;
            unit++;
        }
        return String.format(Locale.ROOT, unit > 0 && scaled < 9.95 ? "%.1f %s" : "%.0f %s", scaled, UNITS.get(unit));
    }
}
