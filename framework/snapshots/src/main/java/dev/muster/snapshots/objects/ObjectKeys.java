package dev.muster.snapshots.objects;

import dev.muster.core.ProcessName;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.SnapshotId;
import java.util.regex.Pattern;

/** The layout of snapshots as objects, as docs/reference/snapshot-format.md lays it down. */
final class ObjectKeys {
    static final String LOCKS = "locks/";
    static final String SNAPSHOTS = "snapshots/";
    static final String FINISHED = "muster.finished";
    static final String DATA = "data/";

    /** Matches the key of a piece, with its workspace and its snapshot's number as groups. */
    static final Pattern PIECE = Pattern.compile("data/(work-[0-9a-f]{16})/(?:part|metadata)-(\\d+)(?:-\\d+)+/\\d+");

    private ObjectKeys() {}

    static String commit(SnapshotId id) {
        return SNAPSHOTS + id.folderName();
    }

    static String part(String workspace, ProcessName rank, long number) {
        return DATA + workspace + "/" + SavedRank.partName(rank, number) + "/";
    }

    static String metadata(String workspace, SnapshotId id) {
        return DATA + workspace + "/metadata-" + id.number() + "-" + id.epoch() + "/";
    }
}
