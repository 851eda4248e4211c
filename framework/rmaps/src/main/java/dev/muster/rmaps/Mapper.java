package dev.muster.rmaps;

import org.osgi.annotation.versioning.ConsumerType;

/** Places the programs of a job, one after the other. */
@ConsumerType
@FunctionalInterface
public interface Mapper {
    /**
     * Places every rank of the program, or throws a {@link Refusal}. The runtime may map a job more than once, so the
     * result must depend on the argument alone.
     */
    void map(Program program);
}
