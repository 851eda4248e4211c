package dev.muster.runtime.placement;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/** What the system knows of host names. */
public interface NameService {
    /** Stands for any address of this machine. */
    String OWN_ADDRESS = "this machine";

    /** Answers by the look of the name, and so is quick for a long list. */
    boolean isThisMachine(String name);

    /** Whether this machine, under that name, gets a daemon of its own for its ranks. */
    default boolean getsDaemon(String ownName) {
        return false;
    }

    /** Returns the addresses of those names that resolve within the time. */
    default Map<String, List<String>> lookUp(List<String> names, Duration limit) {
        return Map.of();
    }
}
