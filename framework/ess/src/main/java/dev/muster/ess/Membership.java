package dev.muster.ess;

import dev.muster.core.Bytes;
import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.oob.Transport;
import java.time.Duration;
import java.util.Map;
import java.util.function.IntFunction;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;

/** A rank's place in its job. Any thread may call. */
@ConsumerType
public interface Membership {
    Namespace namespace();

    int rank();

    /** How often this rank has been started before. */
    default int epoch() {
        return 0;
    }

    /** The secret by which the job's ranks know each other. It commands no daemon. */
    Bytes key();

    /** Parameters by name, which give way to any that the user sets. */
    default Map<String, String> defaults() {
        return Map.of();
    }

    /** Parameters by name, which hold whatever else is set. */
    default Map<String, String> settings() {
        return Map.of();
    }

    /**
     * Gives every rank's contact, by rank, or refuses. It is called once, off the loop, and blocks until they are
     * known. That a contact is known does not mean that its rank has started.
     *
     * @param own this rank's end, of which only the methods that tell contacts are called
     */
    IntFunction<Bytes> contacts(Transport own);

    /** How long a rank that cannot be reached may still be starting. Zero is no limit. */
    default Duration joinDeadline() {
        return Duration.ZERO;
    }

    /** Sets who hears of losses, those before this call included. */
    default void watch(Listener listener) {}

    /**
     * Has the launcher end the job with this exit status, and returns when it has been told. The caller then halts.
     *
     * @return false if no launcher listens, so that the caller must tell the user and the other ranks itself
     */
    default boolean abort(int status, String message) {
        return false;
    }

    /** Leaves the job in good order. A launcher takes an exit without this for a failure. A second call does nothing. */
    default void close() {}

    /** Called on any thread, and never after {@link Membership#close} has returned. It must not block. */
    @ProviderType
    interface Listener {
        /** Hears a clause for the user, which names the daemon. */
        void daemonLost(String reason);

        void ranksLost(Ranges ranks, String reason);
    }
}
