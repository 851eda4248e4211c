package dev.muster.runtime.restartfiles;

/** What has happened to a restart file. */
public enum FileChange {
    WRITING,
    /** The kernel also closes the files of a process that is killed, so this alone does not show that it is whole. */
    CLOSED,
    RENAMED,
    /** It was closed as a rank failed. */
    CUT_SHORT,
    REMOVED
}
