package dev.muster.runtime.scheduling;

/** The slots of a pool's hosts, for jobs that keep the layout of a plain run. */
public interface PoolSlots {
    /** A host that has left has none. */
    int slotsOf(String host);

    /** How many ranks the host takes for now by {@link Overcommit}, or 0 if that does not add to its slots. */
    int overcommittedSlotsOf(String host);
}
