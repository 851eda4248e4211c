package dev.muster.runtime.job;

import dev.muster.core.Bytes;
import dev.muster.core.Namespace;
import dev.muster.pmi.OtherJobs;
import dev.muster.ras.Host;
import dev.muster.runtime.scheduling.Placer;
import dev.muster.runtime.scheduling.SlotAllocator;
import dev.muster.runtime.scheduling.SoftSizes;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Whom a job answers to: the client that submitted it, or the job that spawned it. The defaults are a client's. */
public interface JobOwner {
    /** The hosts that the job may use, unless it is to find its own. */
    Optional<Supplier<List<Host>>> hosts();

    /** The job has done with the daemons. The callback runs when it may report. */
    void release(Runnable released);

    /** The job has ended. */
    void finished(int status);

    default Optional<OtherJobs.Parent> parent() {
        return Optional.empty();
    }

    /** That of the job's parent, since some fabrics connect only ranks that have the same. */
    default Optional<Bytes> fabricKey() {
        return Optional.empty();
    }

    /** 1, and spawned jobs count on from 2. */
    default int number() {
        return 1;
    }

    default SlotAllocator.Allocation newAllocation(SlotAllocator slots) {
        return slots.newAllocation();
    }

    default Placer.WhenFull whenFull() {
        return Placer.WhenFull.QUEUE;
    }

    /** Present if fewer ranks will do. */
    default Optional<SoftSizes> softSizes() {
        return Optional.empty();
    }

    /** Whether it wants the map shown, whatever the parameters say. */
    default boolean displaysMap() {
        return false;
    }

    /** All ranks have been started. A job that is neither spawned nor timed does not tell. */
    default void started(Namespace namespace) {}

    /** The daemon of this host was lost while the job ran, which has cost it no rank. */
    default void idleDaemonLost(String host) {}

    /** The job is being ended before its time. */
    default void aborted() {}
}
