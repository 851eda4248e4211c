package dev.muster.runtime.snapshots;

import dev.muster.core.Ranges;
import dev.muster.routed.Messenger;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.protocol.SavePlan;
import dev.muster.sstore.Store;
import java.util.Optional;
import java.util.function.Consumer;

/** A job's snapshots, as its launches need them. The defaults are those of a job that takes none. */
public interface JobSnapshots {
    JobSnapshots NONE = new JobSnapshots() {};

    default int firstEpoch() {
        return 0;
    }

    /** Whether the snapshot that {@link #restore} has found last needs as many ranks as saved it. */
    default boolean bindsRanks() {
        return false;
    }

    /**
     * Is called before each launch.
     *
     * @param again the ranks that have run before, and are about to start again
     * @param ready gets what the daemons must know
     */
    default void restore(Ranges again, Consumer<Optional<SavePlan>> ready) {
        ready.accept(Optional.empty());
    }

    /** Is called just before the launch message goes out. Returns the head's store, which its own ranks use too. */
    default Optional<Store> follow(Messenger channel, LaunchSpec launch) {
        return Optional.empty();
    }

    /** Calls back once the launch's channel is no longer needed for saves, which outlast their ranks. */
    default void afterSaves(int launch, Runnable over) {
        over.run();
    }

    default void lost(int daemon) {}

    /** The user will not wait for saves that are still being stored. */
    default void stopWaiting() {}

    default void close(Runnable closed) {
        closed.run();
    }
}
