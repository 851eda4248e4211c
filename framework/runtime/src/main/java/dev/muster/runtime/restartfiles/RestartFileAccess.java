package dev.muster.runtime.restartfiles;

import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The facility by which a daemon follows and copies one launch's restart files. All calls and callbacks are on the loop. */
public interface RestartFileAccess {
    /** Makes one for each launch. */
    interface Source {
        /** {@code excluded} are folders that are never looked into. */
        RestartFileAccess open(List<FilePattern> patterns, List<Path> excluded, BiConsumer<String, FileChange> changed);
    }

    /** Starts to report the changes that this machine makes, for ranks in that folder or else in {@code home}. Or refuses. */
    void watch(Path workingFolder, Path home);

    /** Reports, before it returns, all that has happened so far. */
    void catchUp();

    /** Whether none of the processes has ended, even if its exit is not reported yet. */
    boolean allRun(Collection<Integer> pids);

    /**
     * Checks that no process here has one of the files open for writing, and copies some into a new folder.
     *
     * @param to null on a daemon that has no part in the snapshot
     * @param copied gets the size and time of each file that was written here
     * @param failed gets a phrase
     */
    void copy(
            List<String> names,
            List<String> own,
            @Nullable Path to,
            Consumer<Map<String, String>> copied,
            Consumer<String> failed);

    /** Moves the files of all folders into the first. */
    void merge(List<Path> folders, Runnable merged, Consumer<String> failed);

    /** No callback comes after this. */
    void close();
}
