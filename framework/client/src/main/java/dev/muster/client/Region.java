package dev.muster.client;

import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/** Memory that is saved and restored for a rank, from {@link Snapshots#register} until {@link #close}. */
public final class Region implements AutoCloseable {
    private final String name;
    private final MemorySegment memory;
    private final Consumer<Region> withdraw;

    Region(String name, MemorySegment memory, Consumer<Region> withdraw) {
        this.name = name;
        this.memory = memory;
        this.withdraw = withdraw;
    }

    public String name() {
        return name;
    }

    public MemorySegment memory() {
        return memory;
    }

    /** Withdraws the region and frees its name. Bytes that another region covers stay registered. */
    @Override
    public void close() {
        withdraw.accept(this);
    }

    @Override
    public String toString() {
        return "region '" + name + "'";
    }
}
