package dev.muster.runtime.placement;

import dev.muster.core.Ranges;
import dev.muster.runtime.gpus.GpuIds;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How much of each GPU of one host is held. GPUs are as {@link GpuIds} numbers them. Immutable. */
public final class GpuLoad {
    /** Fine enough that N parts of 1/N, each rounded down, fill a GPU, and N + 1 do not fit. */
    private static final long WHOLE = 1L << 50;

    public static final GpuLoad NONE = new GpuLoad(Map.of(), 0);

    private final Map<Integer, Long> parts;
    private final int ranks;

    private GpuLoad(Map<Integer, Long> parts, int ranks) {
        this.ranks = ranks;
        this.parts = parts;
    }

    /** Returns what a rank holds of its GPUs, each of which serves {@code ranksPerGpu} such ranks. */
    public static GpuLoad of(Ranges gpus, int ranksPerGpu) {
        Map<Integer, Long> parts = new HashMap<>();
        for (int gpu : gpus.toArray()) {
            parts.put(gpu, WHOLE / ranksPerGpu);
        }
        return new GpuLoad(parts, 1);
    }

    /** Returns a load that keeps others off these GPUs, though no rank is on them. */
    public static GpuLoad reserving(Ranges gpus) {
        return new GpuLoad(of(gpus, 1).parts, 0);
    }

    public GpuLoad plus(GpuLoad other) {
        Map<Integer, Long> sum = new HashMap<>(parts);
        other.parts.forEach((gpu, part) -> sum.merge(gpu, part, (a, b) -> Math.min(WHOLE, a + b)));
        return new GpuLoad(sum, ranks + other.ranks);
    }

    /** How many ranks hold it. */
    public int ranks() {
        return ranks;
    }

    /** The GPUs of which anything is held. */
    public Ranges gpus() {
        return Ranges.of(parts.keySet().stream().sorted().toList());
    }

    /** How much is held in all, in thousandths of a GPU. */
    public int thousandths() {
        double total = 0;
        for (long part : parts.values()) {
            total += (double) part / WHOLE;
        }
        return (int) Math.round(total * 1000);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof GpuLoad load && parts.equals(load.parts) && ranks == load.ranks;
    }

    @Override
    public int hashCode() {
        return parts.hashCode();
    }

    /** Returns how many more ranks the GPU takes, of those of which it serves {@code ranksPerGpu}. */
    int roomOn(int gpu, int ranksPerGpu) {
        return (int) ((WHOLE - parts.getOrDefault(gpu, 0L)) / (WHOLE / ranksPerGpu));
    }
}
