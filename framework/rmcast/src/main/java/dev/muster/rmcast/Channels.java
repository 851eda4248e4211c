package dev.muster.rmcast;

import dev.muster.core.Bytes;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;

/**
 * One rank's ends of the job's channels. A subscriber gets each other rank's messages once and in order. All calls are
 * made on the loop, and none calls back before it returns.
 */
@ConsumerType
public interface Channels {
    int MAX_MESSAGE_BYTES = 256 << 20;

    /** Starts to receive, unless it does already. Nothing that is sent after {@code done} has run is missed. */
    void subscribe(int channel, Runnable done);

    /** Stops receiving, and so holds no sender back any longer. */
    void unsubscribe(int channel);

    /**
     * Sends to the other ranks that subscribe. The sender need not.
     *
     * @param accepted runs once they all have room for the message; waiting for it is what bounds the sender's queue
     */
    void send(int channel, int tag, Bytes body, Runnable accepted);

    /** Calls back when all that was sent has reached each receiver that is left, or its channel has failed. */
    void flush(Runnable done);

    /** Takes note that a rank has flushed and closed. The others carry on without it, whatever it did for them. */
    void left(int rank);

    /** Takes note that a rank has died. */
    void lost(int rank, String why);

    /** Frees sockets, threads and timers at once. */
    void close();

    /** Hears what arrives. */
    @ProviderType
    interface Listener {
        /** The message counts against its sender's {@link Rmcast#QUEUE} until {@code taken} is run, on the loop. */
        void received(Delivery delivery, Runnable taken);

        /** The channel is of no more use to this rank. What waits to subscribe or to send on it is not called back. */
        void failed(int channel, String problem);
    }
}
