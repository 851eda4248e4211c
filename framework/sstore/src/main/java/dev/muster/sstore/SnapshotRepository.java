package dev.muster.sstore;

import dev.muster.core.ProcessName;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * The head's view of the snapshots at one location. Its methods may block. They are called away from the loop, one at a
 * time. An {@link IOException} says in words what failed, and Muster adds the location and a remedy.
 *
 * <p>{@code muster snapshots} calls only {@link #list}, {@link #check} and {@link #close}, perhaps beside a running job. A
 * job calls {@link #lock} before it changes anything.
 */
@ConsumerType
public interface SnapshotRepository extends Closeable {
    /** Returns the complete snapshots, damaged ones too. */
    Set<SnapshotId> list() throws IOException;

    /** Reads all of a snapshot. Damage is an answer. Throw if the location cannot be reached, which says nothing of it. */
    SnapshotCheck check(SnapshotId id) throws IOException;

    /** Keeps other jobs out until {@link #close}, or throws a {@link dev.muster.core.Refusal} if one is there. */
    void lock() throws IOException;

    /**
     * Returns the name of a new workspace, which each node's {@link Store} gets. Parts in earlier workspaces that are in no
     * snapshot may now be removed.
     */
    String beginLaunch() throws IOException;

    /** Makes a snapshot of its ranks' parts in the newest workspace, all or nothing. It never replaces one. */
    void commit(Snapshot snapshot) throws IOException;

    /** Removes a part in the newest workspace that will be in no snapshot. */
    void discard(ProcessName rank, long number) throws IOException;

    /**
     * Removes old snapshots. It is called after each commit, and again when a snapshot is no longer in use.
     *
     * @param expired those that {@link Sstore#KEEP} lets go; a repository with rules of its own may remove others, or none
     * @param inUse those that ranks are being restored from, which must stay
     */
    void prune(List<SnapshotId> expired, Set<SnapshotId> inUse) throws IOException;

    /** Removes unfinished work and gives up the lock, if it has that. It is called once, and last. */
    @Override
    void close() throws IOException;

    /** Returns those of the snapshots that a restart may go on from, the preferred first. It takes the first good one. */
    default List<SnapshotId> candidates(List<SnapshotId> newestFirst) throws IOException {
        return newestFirst;
    }

    /** A snapshot says which command to run. So another user's is passed over, and it never expires. */
    default boolean isOwn(SnapshotId id) throws IOException {
        return true;
    }

    /** Returns any damage that a quick look finds in a snapshot of this run. It is asked at the next commit, or at the end. */
    default Optional<String> lateDamage(Snapshot snapshot) {
        return Optional.empty();
    }

    /** Whether it has the three methods below. If not, {@code --resume} cannot tell that a job has finished, and says so. */
    default boolean keepsFinishRecord() {
        return false;
    }

    /** Returns the small record that says that the job has finished, if there is one. */
    default Optional<byte[]> readFinishRecord() throws IOException {
        return Optional.empty();
    }

    /** Stores that record, all or nothing, in the place of any earlier one. */
    default void writeFinishRecord(byte[] record) throws IOException {}

    /** Removes that record, if there is one. It is called before a job's first launch. */
    default void removeFinishRecord() throws IOException {}

    /** Does slow removals that the other methods have put off. It is called after their answers have gone out. */
    default void tidy() throws IOException {}
}
