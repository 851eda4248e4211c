package dev.muster.grpcomm;

import dev.muster.core.Bytes;
import java.util.List;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ConsumerType;

/** One daemon's part in a {@link Grpcomm}. */
@ConsumerType
public interface Collectives {
    /**
     * Starts the group's next operation; a barrier is one with empty contributions. Several may be under way at once,
     * in one group too, where they end in order.
     *
     * @param done gets every member's contribution, in the order of the members, and never from inside this call
     * @throws IllegalArgumentException if this daemon is no member
     */
    void allgather(Group group, Bytes contribution, Consumer<List<Bytes>> done);

    /** Returns how each operation that is under way here stands. */
    default List<Progress> progress() {
        return List.of();
    }
}
