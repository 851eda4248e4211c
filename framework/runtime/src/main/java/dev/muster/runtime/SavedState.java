package dev.muster.runtime;

import dev.muster.core.Bytes;
import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.routed.Messenger;
import dev.muster.sstore.Store;
import java.util.function.BiConsumer;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A job's snapshots, as its launches need them. */
public interface SavedState {
    /** For a job that takes no snapshots. */
    SavedState NONE = new SavedState() {
        @Override
        public int firstEpoch() {
            return 0;
        }

        @Override
        public void restore(Ranges ranks, BiConsumer<String, Bytes> ready) {
            ready.accept("the beginning", Bytes.EMPTY);
        }

        @Override
        public void follow(Messenger channel, Namespace namespace, LaunchScope scope, IntUnaryOperator daemonOfRank) {}

        @Override
        public void close(Runnable closed) {
            closed.run();
        }
    };

    int firstEpoch();

    /**
     * Called before each launch of these ranks.
     *
     * @param ready gets what they start from, to follow "from", and {@link LaunchScope#saved}
     */
    void restore(Ranges ranks, BiConsumer<String, Bytes> ready);

    /** Called just before the launch message goes out. */
    void follow(Messenger channel, Namespace namespace, LaunchScope scope, IntUnaryOperator daemonOfRank);

    /** The head's store for a launch, which its own ranks use too. */
    default @Nullable Store storeOf(int launch) {
        return null;
    }

    /** Calls back once the launch's channel is no longer needed for saves, which outlast their ranks. */
    default void afterSaves(int launch, Runnable over) {
        over.run();
    }

    default void lost(int daemon) {}

    /** The user will not wait for saves that are still being stored. */
    default void stopWaiting() {}

    void close(Runnable closed);
}
