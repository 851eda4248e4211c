package dev.muster.rmcast.carrier;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import java.util.function.IntPredicate;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Moves the fragments of messages for {@link CarriedChannels}. They may arrive in any order and more than once, but each
 * must arrive, unless this is a {@link LossyCarrier}. Every call is made on the loop.
 */
@ConsumerType
public interface Carrier {
    /** The least that {@link #fragmentBytes} may be. */
    int MIN_FRAGMENT_BYTES = 64;

    /** The most bytes that a fragment may have. */
    int fragmentBytes();

    /** How many fragments of one channel may be under way. It is at least 1, and the same on every rank. */
    int window();

    /** Called once, before any fragment is carried. It must be cheap, since most ranks never use a channel. */
    void attach(Sink sink);

    /**
     * Called each time that this rank takes up a channel, which is the time to open a socket.
     *
     * @throws dev.muster.core.Refusal to fail that channel
     */
    default void prepare() {}

    /** Takes a fragment to the sinks of the receivers. Other ranks may get it too. */
    void carry(Ranges receivers, Bytes fragment);

    /** Takes note that a rank has closed. It passes on no more fragments. */
    default void left(int rank) {}

    /** Takes note that a rank has died. */
    default void lost(int rank, String why) {}

    /** Frees sockets, threads and timers at once. */
    default void close() {}

    /** Takes what a carrier brings. Call it on the loop. */
    @ProviderType
    interface Sink {
        /** Takes a fragment as that rank gave it to {@link Carrier#carry}. The carrier vouches for the sender. */
        void arrived(int sender, Bytes fragment);

        /** Has all that is unconfirmed carried again, on each channel with such a receiver. */
        void repeat(IntPredicate receivers);

        /** Fails each channel on which this rank sends to one that it can no longer reach. */
        void cutOff(IntPredicate receivers, String problem);
    }
}
