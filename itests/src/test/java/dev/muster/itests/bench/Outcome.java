package dev.muster.itests.bench;

/** How one run ended. */
sealed interface Outcome {
    /**
     * The CPU time and the peak are of the processes that the command waited for, so not of other hosts'. A loop has neither.
     *
     * @param ms the time that counts, which may be a part of {@code wholeMs}
     */
    record Good(double ms, double wholeMs, double cpuMs, double peakMb) implements Outcome {}

    record Wrong(String why) implements Outcome {}

    record Hung() implements Outcome {}
}
