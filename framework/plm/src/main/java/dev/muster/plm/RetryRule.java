package dev.muster.plm;

import java.time.Duration;
import java.util.Optional;
import org.osgi.annotation.versioning.ConsumerType;

/** Says which failures of a launcher pass by themselves. The daemon's deadline runs on through all attempts. */
@ConsumerType
@FunctionalInterface
public interface RetryRule {
    /**
     * Returns how long to wait before the next attempt, or nothing to give up.
     *
     * @param failures how often the command has now ended before its daemon greeted, from 1
     * @param how its exit status and last lines
     */
    Optional<Duration> pause(int failures, String how);
}
