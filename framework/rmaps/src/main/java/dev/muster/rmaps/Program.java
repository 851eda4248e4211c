package dev.muster.rmaps;

import dev.muster.core.Refusal;
import java.util.OptionalInt;
import org.osgi.annotation.versioning.ProviderType;

/**
 * One program of a job, and the hosts that it may use, numbered from 0 in the user's order. The numbers that it reports
 * count earlier programs' ranks, and do not change while its own are placed.
 */
@ProviderType
public interface Program {
    /** The ranks that the user asked for; with none, the mapper decides. */
    OptionalInt ranks();

    /** At least one. */
    int hostCount();

    String hostName(int host);

    /** Below zero where earlier programs have oversubscribed the host. */
    int freeSlots(int host);

    /** The most ranks that may be placed there: the free slots, or more if the user allows it. */
    int capacity(int host);

    /** Places the next rank. */
    void place(int host);

    /** Returns the refusal to throw when that many ranks do not fit, which lists the hosts' slots and their origin. */
    Refusal tooFewSlots(long ranks);
}
