package dev.muster.itests.bench;

import java.util.ArrayList;
import java.util.List;

/** Figures of Muster and of a peer, each pair from one round, and how sure the ratio between them is. */
final class PairedRatios {
    /** The chance that the true median lies beyond one end of the interval. */
    private static final double TAIL = 0.025;

    private final List<Double> ours = new ArrayList<>();
    private final List<Double> theirs = new ArrayList<>();
    private final List<Double> ratios = new ArrayList<>();

    void add(double muster, double peer) {
        ours.add(muster);
        theirs.add(peer);
        ratios.add(muster / peer);
    }

    int size() {
        return ratios.size();
    }

    double muster() {
        return median(ours);
    }

    double peer() {
        return median(theirs);
    }

    double ratio() {
        return median(ratios);
    }

    /** The lower end of the sign test's 95% interval, which assumes no shape of the noise. It takes six pairs. */
    double low() {
        return outside() < 0 ? Double.NaN : sorted(ratios)[outside()];
    }

    double high() {
        return outside() < 0 ? Double.NaN : sorted(ratios)[size() - 1 - outside()];
    }

    /** The target is met or missed only if the whole interval says so. */
    String verdict(double most) {
        if (outside() < 0) {
            return "unknown: too few rounds";
        }
        return high() <= most || low() > most ? Table.verdict(high() <= most) : "unknown: too much noise";
    }

    /** Returns how many ratios lie beyond each end of the interval, or -1 if there is none. */
    private int outside() {
        int count = 0;
        double term = Math.pow(0.5, size());
        for (double chance = term; chance <= TAIL; chance += term) {
            term = term * (size() - count) / (count + 1);
            count++;
        }
        return count - 1;
    }

    private static double median(List<Double> values) {
        double[] sorted = sorted(values);
        return sorted.length == 0 ? Double.NaN : (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    private static double[] sorted(List<Double> values) {
        return values.stream().mapToDouble(Double::doubleValue).sorted().toArray();
    }
}
