package dev.muster.odls;

import java.time.Duration;

/**
 * What a rank and its children have used in all.
 *
 * @param elapsed from its start to its exit
 * @param peakKb the resident memory of the largest of those processes
 * @param peakIsBound whether the true peak may be lower, as when the kernel has counted from that of the rank's parent
 */
public record RankTotals(Duration elapsed, Duration user, Duration system, long peakKb, boolean peakIsBound) {}
