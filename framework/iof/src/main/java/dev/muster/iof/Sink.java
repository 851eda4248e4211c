package dev.muster.iof;

import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;

/** Takes one job's output. */
@ConsumerType
public interface Sink {
    /**
     * Takes the next output.
     *
     * @param written to be called on the loop once the bytes have left memory, even if by failing; ranks wait for it
     */
    void write(Output output, Runnable written);

    /** Whether it has use for each rank's start and exit, which cost two messages a rank. */
    default boolean wantsRankEvents() {
        return false;
    }

    /** Whether output and errors end up in one place, unmarked. If all sinks say so, a rank's terminal serves for both. */
    default boolean mixesStreams() {
        return false;
    }

    /**
     * Whether it shows the output in the job's streams, as the console does. Unless the user lists the components, only one
     * such sink serves: the one with the highest priority, and the console last. With {@code --output-filename} none does.
     */
    default boolean replacesConsole() {
        return false;
    }

    /**
     * Gives the request that describes these ranks from now on. It is called before they start again, in a job that has
     * {@code --nnodes} or a pattern with <code>{epoch}</code>. With {@code --nnodes}, there may be more ranks than at first.
     */
    default void restarted(OutputRequest request, Ranges ranks) {}

    default void event(JobEvent event) {}

    /** Calls back once all that it was given is written. */
    void close(Runnable closed);

    /** How a sink ends the job. */
    @ProviderType
    interface Listener {
        /** Whoever read the output has closed it. */
        void readerLeft();

        /** Output was lost. */
        void failed(Refusal reason);
    }
}
