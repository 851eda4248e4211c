package dev.muster.odls;

/**
 * How a rank ended.
 *
 * @param status its exit code, or 128 + its signal
 * @param how for the user, to follow "rank 3 ": "exited with status 1"
 * @param peakMemory for the user: "12 MB"
 */
public record Exit(int status, String how, String peakMemory) {}
