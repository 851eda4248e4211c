package dev.muster.posix.io;

/**
 * Keeps memory flat. The serial collector lets its old generation grow to the heap's limit before it collects there, and
 * buffers in transit end up in it.
 */
final class HeapKeeper {
    private static final long LEAST_GROWTH_BYTES = 8 << 20;

    private final Runtime runtime = Runtime.getRuntime();
    private final long leastLimitBytes = runtime.totalMemory() + LEAST_GROWTH_BYTES;
    private long limitBytes = leastLimitBytes;

    void collectIfGrown() {
        if (runtime.totalMemory() > limitBytes && usedBytes() > limitBytes) {
            System.gc();
            limitBytes = Math.max(leastLimitBytes, 3 * usedBytes());
        }
    }

    private long usedBytes() {
        return runtime.totalMemory() - runtime.freeMemory();
    }
}
