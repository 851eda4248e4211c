package dev.muster.hook.rendezvous;

import dev.muster.hook.HookedLaunch;
import dev.muster.hook.HookedRank;
import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** Where rank 0 is to listen, as one node reaches it, and the ranks that are about to start on that node. */
@ProviderType
public interface RendezvousInfo {
    /** An IP address, or the name that the user has given. */
    String address();

    /** It is kept free for rank 0, which must bind it with {@code SO_REUSEADDR}. */
    int port();

    /**
     * The interface by which this node reaches the job's others, for a library that would else listen on the address of the
     * host's name. It is empty if that is the right address, or the job has one node. It may block.
     */
    Optional<String> interfaceIfNameMisleads();

    /** There is at least one. */
    List<HookedRank> ranks();

    HookedLaunch launch();
}
