package dev.muster.sstore;

import java.util.Optional;

/** What reading a snapshot showed. */
public final class SnapshotCheck {
    private final Optional<Snapshot> snapshot;
    private final Optional<String> damage;

    private SnapshotCheck(Optional<Snapshot> snapshot, Optional<String> damage) {
        this.snapshot = snapshot;
        this.damage = damage;
    }

    /** Every file matches its checksum. */
    public static SnapshotCheck good(Snapshot snapshot) {
        return new SnapshotCheck(Optional.of(snapshot), Optional.empty());
    }

    /**
     * Something is missing or has changed.
     *
     * @param snapshot absent if even its metadata is damaged
     * @param damage a phrase, such as "rank-0/state does not match its checksum"
     */
    public static SnapshotCheck damaged(Optional<Snapshot> snapshot, String damage) {
        return new SnapshotCheck(snapshot, Optional.of(damage.replaceAll("\\p{Cntrl}", "?")));
    }

    /** Absent if the metadata is damaged. */
    public Optional<Snapshot> snapshot() {
        return snapshot;
    }

    /** Absent if the snapshot is good. */
    public Optional<String> damage() {
        return damage;
    }
}
