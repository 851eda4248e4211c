package dev.muster.sstore;

import dev.muster.core.Bytes;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * A complete snapshot.
 *
 * @param started when the first rank's save was taken over
 * @param ended when the last was stored
 * @param job what is needed to run the job again, as named lists
 * @param ranks every rank, from 0 up; or the parts in which {@linkplain #holdsRestartFiles restart files} were stored
 */
public record Snapshot(
        SnapshotId id, Instant started, Instant ended, Map<String, List<Bytes>> job, List<SavedRank> ranks) {
    /** The list in {@link #job} that has the patterns of {@code --snapshot-files}. */
    public static final String FILE_PATTERNS = "file-patterns";

    /** Whether it holds files that the program wrote for the whole job. Every rank then gets all parts. */
    public boolean holdsRestartFiles() {
        return job.containsKey(FILE_PATTERNS);
    }
}
