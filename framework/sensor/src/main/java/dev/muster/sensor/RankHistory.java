package dev.muster.sensor;

import org.osgi.annotation.versioning.ConsumerType;

/** What a sensor remembers of one node's ranks. */
@ConsumerType
public interface RankHistory {
    /** Returns a short phrase on the rank's recent past, also after it has exited; empty if nothing is known. */
    String describe(int rank);

    void close();
}
