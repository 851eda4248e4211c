package dev.muster.runtime;

import dev.muster.core.Bytes;
import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.routed.Messenger;
import java.util.function.BiConsumer;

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
        public void follow(Messenger channel, Namespace namespace, LaunchScope scope) {}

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
    void follow(Messenger channel, Namespace namespace, LaunchScope scope);

    void close(Runnable closed);
}
