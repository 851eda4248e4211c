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

    /** Stands for the GPU of a device that is known only by its UUID. */
    static final int UNKNOWN_GPU = MOST_GPUS - 1;

    private static final int MOST_PARTS = 64;
    private static final int NAMES = 2_000_000;

    private GpuIds() {}

    /** For a device whose place in its GPU is not known, so that the same name gives the same number in every job. */
    static int ofNamedPart(int gpu, String name) {
        return ofPart(gpu, MOST_PARTS + Math.floorMod(name.hashCode(), NAMES));
    }

    /** Whether the two are the same, or one is a part of the other. */
    static boolean overlap(int one, int other) {
        return one == other || (gpuOf(one) == gpuOf(other) && !(isPart(one) && isPart(other)));
    }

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
        return Arrays.stream(held.toArray()).anyMatch(other -> overlap(id, other));
    }

    /** Returns the numbers, in PCI order, of the GPUs that these are or are parts of. */
    public static Ranges numbers(Ranges ids) {
        return Ranges.of(Arrays.stream(ids.toArray())
                .map(GpuIds::gpuOf)
                .filter(gpu -> gpu != UNKNOWN_GPU)
                .distinct()
                .sorted()
                .toArray());
    }

    /** Returns such as {@code 0,1} or, for the first two parts of GPU 3, {@code 3.0,3.1}. */
    public static String text(Ranges ids) {
        return Arrays.stream(ids.toArray())
                .boxed()
                .sorted(Comparator.comparingInt(GpuIds::gpuOf))
                .map(GpuIds::text)
                .collect(Collectors.joining(","));
    }

    private static String text(int id) {
        int part = id / MOST_GPUS - 1;
        if (gpuOf(id) == UNKNOWN_GPU) {
            return "?";
        }
        return gpuOf(id) + (isPart(id) ? "." + (part < MOST_PARTS ? Integer.toString(part) : "?") : "");
    }
}
