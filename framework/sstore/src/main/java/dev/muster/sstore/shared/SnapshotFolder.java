package dev.muster.sstore.shared;

import dev.muster.core.Bytes;
import dev.muster.core.ProcessName;
import dev.muster.core.Refusal;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.Snapshot;
import dev.muster.sstore.SnapshotId;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A job's snapshot folder or URL, which the head holds locked. It is called on the loop and never blocks. Requests are
 * carried out in order, and answered on the loop. Outside the simulator it is a {@code LockedRepository}.
 */
@ProviderType
public interface SnapshotFolder {
    /** Empty for a folder. */
    default Optional<URI> url() {
        return Optional.empty();
    }

    /** The lowest epoch above that of every snapshot there, damaged ones too; 0 if there is none. */
    int nextEpoch();

    /** The listener gets a line for each snapshot of this run that is seen to have changed since it was complete. */
    void onSpoiled(Consumer<String> listener);

    /** Makes the workspace of a new launch, and sweeps away those of earlier launches and runs. */
    void beginLaunch(Consumer<String> workspace, Consumer<Refusal> failed);

    /**
     * Makes a snapshot of the parts in the workspace, all or nothing, and then removes those that are too old.
     *
     * @param job what is needed to run the job again, as named lists
     * @param ranks every rank, from 0 up
     */
    void commit(
            long number,
            Map<String, List<Bytes>> job,
            List<SavedRank> ranks,
            Consumer<Snapshot> complete,
            Consumer<Refusal> failed);

    /** Removes a stored part that will be in no snapshot. */
    void discard(ProcessName rank, long number);

    /**
     * Finds the newest snapshot whose files all match their checksums. It is kept until it is released.
     *
     * @param number if present, only snapshots of this number count
     */
    void find(OptionalLong number, Consumer<Found> found, Consumer<Refusal> failed);

    /** Undoes one {@link #find} of the snapshot, once its ranks have been restored. */
    void release(SnapshotId id);

    /** Finishes what was asked, removes the workspace and unlocks the folder. */
    void close(Runnable closed);

    /**
     * What a search found.
     *
     * @param passedOver a line for each newer snapshot, which names it and its damage
     */
    record Found(Optional<Snapshot> snapshot, List<String> passedOver) {}
}
