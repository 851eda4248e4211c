package dev.muster.hook.rendezvous;

import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** Where rank 0 is to listen, as one node reaches it. */
@ProviderType
public interface Endpoint {
    /** An IP address, or the name that the user has given. */
    String address();

    /** It is kept free for rank 0, which must bind it with {@code SO_REUSEADDR}. */
    int port();

    /** Both with a colon between them, and an IPv6 address in brackets. */
    String addressAndPort();

    /**
     * The interface by which this node reaches the job's others, for a library that would else listen on the address of the
     * host's name. It is empty if that is the right address, or the job has one node. It may block.
     */
    Optional<String> interfaceIfNameMisleads();
}
