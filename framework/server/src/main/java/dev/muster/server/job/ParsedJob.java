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
     * @param resume present for {@code --resume}, which goes on from a snapshot if there is one
     */
    public record FolderChoice(
            SnapshotLocation location, boolean restart, OptionalLong number, Optional<SameJobCheck> resume) {
        public FolderChoice(SnapshotLocation location, boolean restart, OptionalLong number) {
            this(location, restart, number, Optional.empty());
        }
    }

    /** Compares the job that was typed with an earlier one in its snapshot folder. Any thread may call it. */
    public interface SameJobCheck {
        /** Refuses if they are different jobs. Else it returns a line for each difference that the user should know of. */
        List<String> requireSame(Map<String, List<Bytes>> earlier);
    }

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
            Optional<StoredInput> input) {
        public ReadyJob withRequest(JobRequest other) {
            return new ReadyJob(configuration, other, checkpointPeriod, description, input);
        }
    }
}
