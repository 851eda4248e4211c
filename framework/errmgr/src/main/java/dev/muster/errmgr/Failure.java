package dev.muster.errmgr;

import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;

/**
 * Something that went wrong in a job. Failures that differ only in where they happened are printed as one.
 *
 * @param status what Muster exits with if this failure is the first
 * @param ranks those that failed; none if it was a host, or Muster itself
 * @param host where; empty if nowhere in particular
 * @param what follows "rank 3 on node1 " if there are ranks, and has any remedy on a second line
 * @param detail such as the process id; may be empty
 */
public record Failure(Kind kind, int status, Ranges ranks, String host, String what, String detail) {
    /** More kinds may be added. */
    public enum Kind {
        /** A rank exited with an error, or was killed. */
        RANK_FAILED,
        /** A rank could not be started, as when its program is missing. */
        RANK_NOT_STARTED,
        /** A rank asked to end the job. */
        RANK_ABORTED,
        /** A rank left its peers waiting. */
        RANK_DESERTED,
        DAEMON_LOST,
        /** Muster could not do its part, or was told to end the job. */
        OTHER,
        /** No rank has shown a sign of life for too long. The ranks that it has cost are in {@link JobControl#ranksOf}. */
        STALLED
    }

    public static Failure of(Refusal refusal, String host) {
        return new Failure(Kind.OTHER, Refusal.EXIT_STATUS, Ranges.NONE, host, refusal.getMessage(), "");
    }

    public static Failure read(WireReader in) {
        return new Failure(in.choice(Kind.class), in.integer(), Ranges.read(in), in.text(), in.text(), in.text());
    }

    public void write(WireWriter out) {
        ranks.write(out.choice(kind).number(status));
        out.text(host).text(what).text(detail);
    }
}
