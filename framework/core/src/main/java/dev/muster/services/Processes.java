package dev.muster.services;

import java.time.Duration;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Runs other programs. Each gets a session of its own, which is ended if Muster ends or is killed first. The simulator
 * runs none: there, every command prints nothing and ends with status 0.
 */
@ProviderType
public interface Processes {
    /** Whether there is such a program. A name without a slash is looked for on this node's {@code PATH}. */
    boolean exists(String program);

    /** Starts the command, or refuses. */
    ChildProcess start(Command command);

    /**
     * Leaves the command with the guardian, which runs it if Muster is killed here, once the ranks are gone. The last one left
     * runs first, in {@code /} if its folder is missing. Its output and status go nowhere.
     *
     * @param limit how long it may run; zero is no limit
     * @return takes the command back, which must be done before Muster ends in good order
     */
    Runnable startIfKilled(Command command, Duration limit);

    /** Makes room for that many more processes at once, or refuses. Call it before you start more than a few. */
    void reserve(int count);
}
