package dev.muster.server.job;

import dev.muster.core.Bytes;
import dev.muster.runtime.job.JobRequest;
import dev.muster.server.node.Configuration;
import dev.muster.server.node.StoredInput;
import dev.muster.sstore.Snapshot;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What {@code muster run} or {@code muster restart} was asked to do.
 *
 * @param folder null for a job that takes no snapshots
 * @param resolver takes the snapshot that a restart goes on from, which describes the job; it may refuse
 * @param hint null for a line that was not translated
 */
public record ParsedJob(
        @Nullable FolderChoice folder,
        Function<Optional<Snapshot>, ReadyJob> resolver,
        @Nullable Hint hint) {
    /** Says where the options come from that a message names and the user has not typed. */
    public interface Hint {
        Optional<String> about(String message);
    }

    /**
     * Where a job keeps its snapshots.
     *
     * @param restart whether the job goes on from a snapshot; if not, the folder must hold none
     * @param number the snapshot to go on from, or empty for the newest good one
     */
    public record FolderChoice(SnapshotLocation location, boolean restart, OptionalLong number) {}

    /**
     * The job to run.
     *
     * @param checkpointPeriod zero for none
     * @param description what its snapshots keep of it
     * @param input the file to read in place of the caller's standard input
     */
    public record ReadyJob(
            Configuration configuration,
            JobRequest request,
            Duration checkpointPeriod,
            Map<String, List<Bytes>> description,
            Optional<StoredInput> input) {}
}
