package dev.muster.server.dvm;

import dev.muster.runtime.placement.PlacementRequest;
import dev.muster.server.job.Caller;
import java.util.List;

/** What {@code muster dvm} was asked to do. */
public interface DvmRequest {
    /** Such as "start", "add", "drain" or "stop". */
    String action();

    /** The DVM's name. */
    String name();

    /** The hosts to start daemons on, with their slots. */
    PlacementRequest hosts(Caller caller);

    /** The hosts to drain. */
    List<String> hostNames(Caller caller);
}
