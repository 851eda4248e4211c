package dev.muster.runtime.protocol;

import dev.muster.core.Bytes;
import dev.muster.odls.Conditions;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.limits.NodeLimit;
import java.util.List;

/** The messages about daemons themselves. They go from neighbour to neighbour, and so work before there are routes. */
public final class DaemonMessages {
    private DaemonMessages() {}

    // These go to the head, through the daemons that started the sender.

    /** The contact is empty where it follows from the host's name. {@code whyNoInput} is empty unless it failed to take the head's. */
    public record DaemonUp(
            int index, int launcher, Bytes contact, Topology machine, List<NodeLimit> limits, String whyNoInput) {}

    public record DaemonNotStarted(int daemon, int launcher, Diagnosis why) {}

    /** {@code silent} says that the witness's lease to the daemon has run out. Otherwise a connection or a login has ended. */
    public record DaemonLost(int daemon, int witness, boolean silent, Diagnosis why) {}

    /** The head could not connect to the daemon, which may still run. */
    public record DaemonUnreachable(int daemon, String reason) {}

    public record LogLine(String text) {}

    // These go from the head's launcher to the head itself.

    /** From now on, the launcher hears the signals that the scheduler sends to job steps. */
    public record StepsWatched() {}

    public record StepsSignalled(int number) {}

    // These go between a daemon and whoever renews its lease.

    /** A lease's holder numbers its beats, and the daemon that renews it repeats the newest number that it has heard. */
    public record Heartbeat(int beat) {}

    /** A daemon that no longer hears its launcher asks the head itself to renew its lease. */
    public record LeaseRequest(int beat) {}

    /** The head asks a launcher to tell a daemon that it started to end. */
    public record DismissStarted(int daemon) {}

    /** While leases are suspended, silence means nothing. */
    public record SuspendLeases(boolean suspended) {}

    /** Ends one daemon. Those that it started live on. */
    public record Dismiss() {}

    /** Ends a daemon and all that it started. */
    public record Shutdown() {}

    // These go from the head.

    /** The head wants no more of a launch, so its daemons free what they kept. */
    public record ForgetLaunch(int id) {}

    /** Asks a daemon to try a rank, for {@code muster doctor}. */
    public record CheckHost(Conditions conditions, Bytes directory) {}

    public record HostChecked(List<Finding> findings) {}
}
