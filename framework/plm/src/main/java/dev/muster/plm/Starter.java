package dev.muster.plm;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;

/** One node's means of starting daemons. A daemon ends when its standard input does. */
@ConsumerType
public interface Starter {
    /** Whether daemons should start further daemons. If not, the head starts them all. */
    boolean startsAlongTree();

    /** Whether each daemon has a stream of its own, which some transports need. */
    default boolean hasStreams() {
        return true;
    }

    /** Whether it tells its listener of the signals that a scheduler sends to the daemons and their ranks. */
    default boolean hearsSignals() {
        return false;
    }

    /** What the user should do about the loss of a daemon that ran, where the starter knows what ended it. */
    default Optional<String> remedyForLoss(int index) {
        return Optional.empty();
    }

    /** What the user should check when a daemon did not start and has not said why. */
    default String remedy() {
        return "Check that the launcher can run a command there without a prompt, and that Muster is at the same path there.";
    }

    /** The launcher's own ways to fail. {@code muster doctor} takes the first that matches, and else {@link #remedy}. */
    default List<Symptom> symptoms() {
        return List.of();
    }

    /**
     * Starts the daemons side by side.
     *
     * @param briefing for each one's standard input or {@linkplain Plm#BRIEFING_OPTION private file}, and nowhere else:
     *     it holds the secret
     */
    void start(List<Target> targets, Bytes briefing);

    /** The daemon has reached this node, whether or not its greeting has. */
    default void cameUp(int index) {}

    /**
     * Gives up on a daemon that has not reported in time. The listener hears no more of it.
     *
     * @return what its command has said so far
     */
    String abandon(int index);

    /** Ends every daemon's standard input, and calls back when the commands are gone, which takes a bounded time. */
    void close(Runnable closed);

    /** Called on the loop, and never from inside a call to the starter. */
    @ProviderType
    interface Listener {
        /** The command has been started, from when the daemon's time counts. It is given as a user would type it. A further call starts the time again. */
        void attempting(int index, String command);

        /** The daemon has greeted. The stream is the rest of its input and output. */
        void greeted(int index, Conduit stream);

        /** The same, from a starter that has no streams. One that cannot hear its daemons leaves it out. */
        void greetedWithoutStream(int index);

        /** The scheduler has sent the signal of that number to all processes of the daemons' steps. */
        default void signalled(int number) {}

        /** A line of the daemon's log. */
        void logged(String line);

        /**
         * The command has ended, or could not be run.
         *
         * @param how such as "ssh ended with status 255", followed by the last lines that it said
         */
        void ended(int index, String how);
    }
}
