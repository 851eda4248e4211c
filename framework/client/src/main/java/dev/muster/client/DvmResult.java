package dev.muster.client;

import dev.muster.dvm.JobResult;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** How a job in a {@link Dvm} ended. */
public final class DvmResult {
    private final JobResult result;
    private final String messages;

    DvmResult(JobResult result, String messages) {
        this.result = result;
        this.messages = messages;
    }

    /** What {@code muster run} would exit with: 125 for a job that was refused, 143 for one that was cancelled. */
    public int status() {
        return result.status();
    }

    /** What {@code muster run} would have said, such as why the job failed. Empty if nothing. */
    public String messages() {
        return messages;
    }

    /** Those that ran its ranks. */
    public List<String> hosts() {
        return List.copyOf(result.hosts());
    }

    public Instant submitted() {
        return result.submitted();
    }

    /** Empty if no rank was started. */
    public Optional<Instant> started() {
        return result.started();
    }

    public Instant ended() {
        return result.ended();
    }

    @Override
    public String toString() {
        return "status " + status() + (messages.isEmpty() ? "" : ": " + messages);
    }
}
