package dev.muster.runtime;

import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.errmgr.Failure;

/** Makes the failures that are of no rank: Muster could not do its part, or was told to end the job. */
public final class OtherFailure {
    private OtherFailure() {}

    /** It has the exit status of a refusal. */
    public static Failure of(String what) {
        return on("", what);
    }

    /** The same for one that has happened on a host. */
    public static Failure on(String host, String what) {
        return new Failure(Failure.Kind.OTHER, Refusal.EXIT_STATUS, Ranges.NONE, host, what, "");
    }

    public static Failure withStatus(int status, String what) {
        return new Failure(Failure.Kind.OTHER, status, Ranges.NONE, "", what, "");
    }
}
