package dev.muster.sstore;

import dev.muster.core.ProcessName;
import dev.muster.core.Refusal;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * An sstore component on one node, for one launch. It is called on the loop, never blocks, and answers each request
 * once, later and on the loop, unless the rank is dropped or the store closed first.
 */
@ConsumerType
public interface Store {
    /** Where the rank saves. Each epoch has a folder of its own. */
    Path saveFolder(ProcessName rank);

    /** Where the rank finds its files after a restart. They are copies, with which it may do as it likes. */
    Path restoreFolder(ProcessName rank);

    /**
     * Makes the rank's empty save folder, before the rank starts.
     *
     * @param from if present, a snapshot on {@linkplain #offer offer}, from which the restore folder is filled and
     *     checked
     */
    void prepare(ProcessName rank, Optional<SnapshotId> from, Runnable ready, Consumer<Refusal> failed);

    /**
     * Takes the finished folder {@code number} out of the rank's save folder. One rank's saves are answered in order.
     *
     * @param stored called once the files are safe in the workspace; in a folder they are synced, under {@link
     *     SavedRank#partName}
     */
    void store(ProcessName rank, long number, Consumer<SavedRank> stored, Consumer<Refusal> failed);

    /** Gives up what is under way for a rank that has ended, and removes its save and restore folders. */
    void drop(ProcessName rank);

    /** On the head: lets the daemons restore from a snapshot. It must come before they ask. */
    void offer(Snapshot snapshot);

    /** On the head: gives up what is under way with a daemon that is gone. */
    void lost(int member);

    /** Gives up all that is under way, and removes the save and restore folders. */
    void close();
}
