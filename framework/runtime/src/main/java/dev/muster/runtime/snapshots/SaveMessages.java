package dev.muster.runtime.snapshots;

import dev.muster.core.Ranges;
import dev.muster.sstore.SavedRank;

/** The messages of one launch about saves. */
final class SaveMessages {
    private SaveMessages() {}

    // To the head.

    /** This many ranks have their folders, with any restored files. */
    record SavesPrepared(int ranks) {}

    /** A rank has renamed its folder. */
    record RankSaved(int rank, long number) {}

    record SaveStored(long number, SavedRank part) {}

    record SaveGivenUp(int rank, long number, Warnings.Kind kind, String why) {}

    record SaveWarning(Warnings.Kind kind, String text) {}

    /** {@code saving} says that it has left a folder that it had not renamed yet. */
    record SaverExited(int rank, boolean well, boolean saving) {}

    /** {@code handling} are those of the started ranks that have a handler for the signal. */
    record SaversReady(int round, Ranges started, Ranges handling) {}

    // To the daemons.

    record WhoIsReady(int round) {}

    record SaveNow() {}

    record DropSaves(Ranges ranks) {}
}
