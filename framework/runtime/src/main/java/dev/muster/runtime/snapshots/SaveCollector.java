package dev.muster.runtime.snapshots;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.protocol.SavePlan;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.Snapshot;
import dev.muster.sstore.Store;
import dev.muster.sstore.shared.SnapshotFolder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** On the head: gathers the parts of a job's snapshots from its launches. */
interface SaveCollector {
    /** Makes a snapshot of stored parts. */
    interface Committer {
        /** {@code more} is what the snapshot records besides the job. {@code failed} gets a problem and a remedy. */
        void commit(
                long number,
                List<SavedRank> parts,
                Map<String, List<Bytes>> more,
                Runnable complete,
                Consumer<String> failed);
    }

    /** What a collector needs of its job. {@code changed} has the job look again at what it waits for. */
    record SavingJob(Node node, SnapshotFolder folder, Warnings warnings, Committer committer, Runnable changed) {}

    /** What the daemons must know of the program's restart files, if those are what is saved. */
    default Optional<SavePlan.RestartFiles> files(Optional<Snapshot> from) {
        return Optional.empty();
    }

    void follow(TypedMessenger messenger, Store store, LaunchSpec launch, Optional<Snapshot> from);

    boolean hasLaunches();

    /** Calls back once the launch's channel is no longer needed. */
    void afterSaves(int launch, Runnable over);

    void lost(int daemon);

    /** Whether every rank has its restored files. */
    boolean isPrepared();

    /** Whether a snapshot can still come of what the ranks have written. */
    boolean isStoring();

    boolean anyExited();

    void ask(Checkpoints.Asker asker);

    /** Is called when the job is about to end or to restart ranks, before it waits for {@link #isStoring}. */
    default void flush() {}

    /** Looks whether a request to save has its answer. */
    default void review() {}

    /** At the job's end: reports what will be no snapshot. */
    void finish();

    /** Gives up what these ranks have under way, and fails the requests to save with this problem and remedy. */
    void drop(Ranges ranks, String problem, String remedy);

    /** Whether a program that knows nothing of Muster has handled a request to save, and no snapshot has come of it. */
    default boolean mayHaveStoppedUnsaved() {
        return false;
    }
}
