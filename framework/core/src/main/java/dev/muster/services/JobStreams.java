package dev.muster.services;

import dev.muster.core.Bytes;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The standard output and error of the command that submitted a job, in a DVM too. The jobs that it spawns have the same
 * object. Writes never block and keep their order. If one fails, or the reader leaves, Muster ends the job and says why.
 */
@ProviderType
public interface JobStreams {
    /** Queues the bytes. {@code written} is called on the loop once they have left memory, even if by failing. */
    void writeOutput(Bytes data, Runnable written);

    /** Like {@link #writeOutput}, for standard error. */
    void writeErrors(Bytes data, Runnable written);

    /** Whether both streams lead to the same place. */
    boolean areJoined();

    /** Calls back on the loop when all that was queued is written. */
    void whenWritten(Runnable callback);
}
