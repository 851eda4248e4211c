package dev.muster.runtime.snapshots;

import dev.muster.runtime.restartfiles.FileChange;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The messages of one launch about restart files. A round has three steps, each of which every daemon answers: copy, check
 * and store. The head lets a round lapse by sending no further step.
 */
final class RestartFileMessages {
    /** What the head broadcasts. */
    static final List<Class<? extends Record>> ORDERS =
            List.of(FilesRestored.class, CopyFiles.class, CheckFiles.class, StoreFiles.class);

    private RestartFileMessages() {}

    // To the head.

    record FileChanged(String name, FileChange change) {}

    /** Some of the daemon's ranks have a handler, and are sent the request to save. */
    record WritersSignalled() {}

    /** The daemon's last rank has ended well. */
    record WritersEnded() {}

    /** {@code stamps} has the size and time of each file that was written on the daemon's machine. */
    record FilesCopied(Map<String, String> stamps, Optional<String> problem) {}

    /** All changes up to the end of the copying have been reported. */
    record FilesChecked() {}

    /** Whether the program itself closed the files that were copied. It may come before the other answers. */
    record FilesJudged(int round, boolean whole) {}

    record FilesNotStored(String why) {}

    // To the daemons.

    /** The folder that all nodes share is filled. */
    record FilesRestored() {}

    /** {@code holders} has each file's daemon, and {@code parts} the daemon of each part of the snapshot. */
    record CopyFiles(int round, long number, Map<String, Integer> holders, List<Integer> parts) {}

    record CheckFiles() {}

    record StoreFiles(long number) {}
}
