package dev.muster.hook;

import dev.muster.core.Refusal;
import org.jspecify.annotations.Nullable;

/** How a job has ended, as far as is known before its epilogs. */
public final class JobOutcome {
    /** The outcome where it cannot be known. Its status is 125. */
    public static final JobOutcome LOST = new JobOutcome(Kind.LOST, Refusal.EXIT_STATUS);

    /** More kinds may be added. */
    public enum Kind {
        SUCCEEDED,
        /** A rank or a host failed, or Muster could not do its part. */
        FAILED,
        /** A hook's prolog, or its step for a rank, refused the job or failed, here or elsewhere. */
        REFUSED,
        /** The job ran out of the time that {@code --timeout} gave it. */
        TIMED_OUT,
        /** Somebody ended the job, as by Ctrl-C or by stopping its DVM. */
        CANCELLED,
        /** This node has lost the head or was taken out, or Muster was killed here. The job may go on elsewhere. */
        LOST
    }

    private final Kind kind;
    private final int status;

    private JobOutcome(Kind kind, int status) {
        this.kind = kind;
        this.status = status;
    }

    public static JobOutcome of(Kind kind, int status) {
        return new JobOutcome(kind, status);
    }

    public Kind kind() {
        return kind;
    }

    /** The job's exit status. */
    public int status() {
        return status;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof JobOutcome outcome && kind == outcome.kind && status == outcome.status;
    }

    @Override
    public int hashCode() {
        return 31 * kind.name().hashCode() + status;
    }
}
