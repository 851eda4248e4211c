package dev.muster.runtime.stacks;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;

/** The messages by which the stacks of one launch are taken. */
public final class StackMessages {
    private StackMessages() {}

    /**
     * Asks a daemon for its stacks, and for those of the daemons below it in the tree of the members.
     *
     * @param alone whether the daemon is to answer only for itself, and directly, since a relay has been silent
     */
    public record TakeStacks(int id, StackRequest request, Ranges members, boolean alone) {}

    /** Comes again and again from a daemon that is at work, so that a slow one is not taken for a silent one. */
    record TakingStacks(int id) {}

    /** The daemons are to take no more samples, since the time is up or the user has gone. */
    record FinishStacks(int id) {}

    /** It holds a {@link StackTable}. */
    record StacksTaken(int id, Bytes table) {}

    /** The same for all members, from the head's own daemon to the job. */
    record LaunchStacks(int id, Bytes table) {}
}
