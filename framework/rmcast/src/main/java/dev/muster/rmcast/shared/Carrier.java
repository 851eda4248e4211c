package dev.muster.rmcast.shared;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import java.time.Duration;
import java.util.function.IntPredicate;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;

/** Moves the fragments of messages, in any order. {@link CarriedChannels} does the rest. */
@ConsumerType
public interface Carrier {
    /** The most bytes that a fragment may have. */
    int fragmentBytes();

    /** How many fragments of one channel may be under way. The same on every rank. */
    int window();

    /** Whether fragments can be lost, so that receivers must ask for them again. */
    boolean loses();

    /** How long a gap may stay unrepaired. Zero is no limit. */
    Duration patience();

    /** Called once, before anything else is asked of it. */
    void attach(Sink sink);

    /** Called each time that this rank takes up a channel. It may throw a {@link Refusal}. */
    void prepare();

    /** Other ranks may get the fragment too. */
    void carry(Ranges receivers, Bytes fragment);

    /** Words the error for a receiver whose gap stays, or that has had no fragment at all. */
    String explainGap(int receiver, boolean heardAny);

    void left(int rank);

    void lost(int rank, String why);

    void close();

    /** Takes what a carrier brings. */
    @ProviderType
    interface Sink {
        void arrived(int sender, Bytes fragment);

        /** Has all that is unconfirmed carried again, on each channel with such a receiver. */
        void repeat(IntPredicate receivers);

        /** Fails each channel on which this rank sends to one that it can no longer reach. */
        void cutOff(IntPredicate receivers, String problem);
    }
}
