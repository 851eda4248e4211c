package dev.muster.rmcast.carrier;

import java.time.Duration;
import org.osgi.annotation.versioning.ConsumerType;

/** A carrier that may lose fragments. Receivers ask for those that they miss, and these are carried again. */
@ConsumerType
public interface LossyCarrier extends Carrier {
    /** How long a gap may stay unrepaired before its channel fails. Zero is no limit. */
    Duration patience();

    /**
     * Words that failure for the user: the problem, and a remedy on a second line.
     *
     * @param heardAny whether the receiver has had any fragment from this rank on the channel
     */
    String explainGap(int receiver, boolean heardAny);
}
