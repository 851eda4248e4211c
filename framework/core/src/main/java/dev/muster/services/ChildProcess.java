package dev.muster.services;

import dev.muster.core.Conduit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.osgi.annotation.versioning.ProviderType;

/** A program that {@link Processes} has started. Callbacks come on later turns of the loop, so set them at once. */
@ProviderType
public interface ChildProcess {
    /** Its standard input and output. What it printed can still be read after it has ended. Close it when you are done. */
    Conduit stream();

    /**
     * Offers each line of its standard error, stripped, and cut at 4,096 bytes. Blank lines are left out.
     *
     * @param takes returns false to leave the line for {@link #lastLines}
     */
    void onErrorLine(Predicate<String> takes);

    /**
     * Calls back once it has ended, after its last line of standard error. If it exits with a status other than 0, a
     * process that still holds that stream gets up to 2 seconds to add lines.
     */
    void onExit(Consumer<ExitStatus> exited);

    /** Returns the last eight lines of standard error that nobody took, each after a line break and an indent. */
    String lastLines();

    /** Sends SIGTERM to its process group, unless it has ended. */
    void terminate();

    /** Sends SIGKILL to its process group, unless it has ended. */
    void kill();
}
