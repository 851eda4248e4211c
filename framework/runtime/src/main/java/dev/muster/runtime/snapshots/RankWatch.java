package dev.muster.runtime.snapshots;

import java.nio.file.Path;
import java.util.Set;
import java.util.function.BiConsumer;

/** The facility by which a daemon sees its ranks save, and asks them to. All calls and callbacks are on the loop. */
public interface RankWatch {
    /** What has come into a save folder. */
    enum Arrival {
        RENAMED_FOLDER,
        CREATED_FOLDER,
        FILE
    }

    /** Reports each name that comes into the folder, and returns what ends that. */
    Runnable watch(Path folder, BiConsumer<String, Arrival> arrived);

    /** Reports, before it returns, all that has come so far. */
    void catchUp();

    /** Removes a tree, some time later. */
    void remove(Path folder);

    /** Returns the process ids of those among the ranks that have a handler for a signal such as "USR1". */
    Set<Integer> handling(Set<Integer> pids, String signal);

    /** Sends the signal to those that have a handler. */
    void signal(Set<Integer> pids, String signal);
}
