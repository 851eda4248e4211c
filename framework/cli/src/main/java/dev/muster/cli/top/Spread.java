package dev.muster.cli.top;

import dev.muster.server.top.RankLoad;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * How one measure is spread over the living ranks.
 *
 * @param low the outliers below the median, the farthest first, as are those in {@code high}
 */
record Spread(Measure measure, double min, double median, double max, List<RankLoad> low, List<RankLoad> high) {
    /** In median absolute deviations. Of 10,000 ranks in a normal spread, none is likely to be this far out. */
    private static final double OUTLYING = 7;

    /** With two ranks, neither is the odd one. */
    private static final int FEWEST_TO_COMPARE = 3;

    /** There must be a rank. */
    static Spread of(Measure measure, List<RankLoad> alive) {
        double[] values = alive.stream().mapToDouble(measure::of).sorted().toArray();
        double median = values[values.length / 2];
        double deviation = Arrays.stream(values)
                .map(value -> Math.abs(value - median))
                .sorted()
                .toArray()[values.length / 2];
        double gap = Math.max(OUTLYING * deviation, measure.leastGap(median));
        List<RankLoad> low = new ArrayList<>();
        List<RankLoad> high = new ArrayList<>();
        for (RankLoad rank : alive.size() < FEWEST_TO_COMPARE ? List.<RankLoad>of() : alive) {
            if (Math.abs(measure.of(rank) - median) > gap) {
                (measure.of(rank) < median ? low : high).add(rank);
            }
        }
        low.sort(Comparator.comparingDouble(measure::of));
        high.sort(Comparator.comparingDouble(measure::of).reversed());
        return new Spread(measure, values[0], median, values[values.length - 1], low, high);
    }
}
