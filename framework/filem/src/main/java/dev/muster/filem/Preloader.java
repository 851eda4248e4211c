package dev.muster.filem;

import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import java.nio.file.Path;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;

/** One node's part in preloading for one launch. Every call and callback is on the loop. */
@ConsumerType
public interface Preloader {
    /** On the head, once: starts to send to these members, which are those with ranks. Nodes that fetch need no sender. */
    default void send(Ranges members) {}

    /**
     * On a node with ranks, the head too, once: makes the folder and puts a copy of each file into it. The ranks start when
     * {@code whole} has run.
     *
     * @param folder does not exist yet. Its parent is private to the user, has another name on each node, and is removed
     *     after {@link #close}.
     */
    void receive(Path folder, Runnable whole);

    /** On the head: the member is gone or has failed, and must not hold the others back. */
    default void lost(int member) {}

    /**
     * The launch is over, perhaps before the files are whole. Stops all work, and calls back when nothing writes to the folder
     * any more. Muster ignores every other callback from now on.
     */
    void close(Runnable closed);

    /** What the user is told. Muster puts the node's name first. */
    @ProviderType
    interface Listener {
        void warn(String text);

        /** Ends the job with status 125. */
        void failed(Refusal reason);
    }
}
