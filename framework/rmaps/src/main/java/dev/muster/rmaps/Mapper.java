package dev.muster.rmaps;

import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/** Places the programs of a job, one after the other. */
@ConsumerType
@FunctionalInterface
public interface Mapper {
    /** What slots mean to a mapper, which decides {@link Program#capacity}. A host's max_slots always holds. */
    enum Slots {
        /** They decide how many ranks each host gets. */
        FILLED,
        /** The policy gives the numbers, and they must fit. A bare name in --host takes any number. */
        CHECKED,
        /** They play no part, unless the user forbids oversubscribing. */
        IGNORED
    }

    /**
     * Places every rank of the program, or throws a {@link dev.muster.core.Refusal}. The runtime may map a job more than once, so the
     * result must depend on the argument alone.
     */
    void map(Program program);

    default Slots slots() {
        return Slots.FILLED;
    }

    /** Whether it calls {@link Program#machine}, for which every host needs a daemon before the job is mapped. */
    default boolean needsMachines() {
        return false;
    }

    /** The hosts that the policy's file names, one {@code [user@]name} per slot. They serve a job that names none. */
    default List<String> hosts() {
        return List.of();
    }
}
