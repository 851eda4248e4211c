package dev.muster.odls;

import dev.muster.core.Ranges;
import java.util.Locale;

/**
 * Where the kernel is to take a rank's memory from.
 *
 * @param nodes the kernel's numbers of NUMA nodes; at least one
 */
public record MemoryPolicy(Mode mode, Ranges nodes) {
    /** How the nodes are used. */
    public enum Mode {
        /** All memory comes from them. */
        STRICT,
        /** Memory comes from other nodes only when they are full. */
        PREFERRED,
        /** Pages come from them in turn. */
        INTERLEAVED
    }

    /** Such as "strict on NUMA node 1". */
    @Override
    public String toString() {
        return mode.name().toLowerCase(Locale.ROOT) + " on " + nodes.named("NUMA node");
    }
}
