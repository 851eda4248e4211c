package dev.muster.posix;

/**
 * Keeps memory flat. The serial collector lets its old generation grow to the heap's limit before it collects there, and
 * buffers in transit end up in it.
 */
final class HeapKeeper {
    private static final long LEAST_LIMIT_BYTES = 24 << 20;

    private final Runtime runtime = Runtime.getRuntime();
    private long limitBytes = LEAST_LIMIT_BYTES;

    void collectIfGrown() {
        if (runtime.totalMemory() > limitBytes && usedBytes() > limitBytes) {
            System.gc();
            limitBytes = Math.max(LEAST_LIMIT_BYTES, 3 * usedBytes());
        }
    }

    private long usedBytes() {
        return runtime.totalMemory() - runtime.freeMemory();
    }
}
