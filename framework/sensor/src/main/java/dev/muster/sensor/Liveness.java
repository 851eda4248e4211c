package dev.muster.sensor;

import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Watches the daemon that started this one, and those that this one started. A daemon must give up on its launcher well
 * before the launcher gives up on it, since its ranks may then be started elsewhere.
 */
@ConsumerType
public interface Liveness {
    /** The watch begins when the launcher is first heard. */
    void watchLauncher(int daemon);

    void watchStarted(int daemon);

    /** Any message has come from that daemon, which may be one that is not watched. */
    void heard(int daemon);

    void forget(int daemon);

    /** While it is suspended, silence means nothing. */
    void suspend(boolean suspended);

    void close();

    /** What the runtime does for it. */
    @ProviderType
    interface Neighbours {
        /** Sends a sign of life. */
        void beat(int daemon);

        /**
         * The daemon counts as lost, and is watched no more.
         *
         * @param reason a clause for the user
         */
        void silent(int daemon, String reason);
    }
}
