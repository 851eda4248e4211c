package dev.muster.grpcomm;

import dev.muster.core.Bytes;
import java.util.List;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * One daemon's part in a {@link Grpcomm}. A message for a group's current operation counts, one for the next is kept, and a
 * repeat or one for the previous is dropped. Any other throws a {@link dev.muster.core.Refusal} that shows the
 * {@link Progress}.
 */
@ConsumerType
public interface Collectives {
    /**
     * Starts the group's next operation; a barrier is one with empty contributions. Those of different groups run side by
     * side; those of one group run one after the other, and a call need not wait for the one before it to end.
     *
     * @param done gets every member's contribution, in the order of the members, and never from inside this call
     * @throws dev.muster.core.Refusal if this daemon is no member
     */
    void allgather(Group group, Bytes contribution, Consumer<List<Bytes>> done);

    /** Returns how each operation that is under way here stands. */
    List<Progress> progress();
}
