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
 * @param ranks every rank, from 0 up
 */
public record Snapshot(
        SnapshotId id, Instant started, Instant ended, Map<String, List<Bytes>> job, List<SavedRank> ranks) {}
