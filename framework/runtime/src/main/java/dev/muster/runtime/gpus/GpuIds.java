package dev.muster.runtime.gpus;

import dev.muster.core.Ranges;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.Collectors;

/**
 * Numbers a node's devices alike for all jobs, whatever their lists. A whole GPU has its number in PCI order. A part of one,
 * such as a MIG device or a tile, has a larger number from which the GPU's can be told.
 */
public final class GpuIds {
    private static final int MOST_GPUS = 1024;

    private GpuIds() {}

    static int ofPart(int gpu, int part) {
        return gpu + (part + 1) * MOST_GPUS;
    }

    static int gpuOf(int id) {
        return id % MOST_GPUS;
    }

    static boolean isPart(int id) {
        return id >= MOST_GPUS;
    }

    /** Whether the device is among those held, is a part of one, or has a part among them. */
    static boolean isTaken(int id, Ranges held) {
        return held.contains(id)
                || Arrays.stream(held.toArray())
                        .anyMatch(other -> gpuOf(other) == gpuOf(id) && !(isPart(other) && isPart(id)));
    }

    /** Returns the numbers, in PCI order, of the GPUs that these are or are parts of. */
    public static Ranges numbers(Ranges ids) {
        return Ranges.of(Arrays.stream(ids.toArray())
                .map(GpuIds::gpuOf)
                .distinct()
                .sorted()
                .toArray());
    }

    /** Returns such as {@code 0,1} or, for the first two parts of GPU 3, {@code 3.0,3.1}. */
    public static String text(Ranges ids) {
        return Arrays.stream(ids.toArray())
                .boxed()
                .sorted(Comparator.comparingInt(GpuIds::gpuOf))
                .map(id -> gpuOf(id) + (isPart(id) ? "." + (id / MOST_GPUS - 1) : ""))
                .collect(Collectors.joining(","));
    }
}
