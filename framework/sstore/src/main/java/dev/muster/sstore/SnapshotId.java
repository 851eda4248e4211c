package dev.muster.sstore;

import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;

/**
 * Names a snapshot. They are ordered by epoch and then by number, as numbers repeat after a job has gone back.
 *
 * @param epoch the highest among its ranks
 */
public record SnapshotId(int epoch, long number) implements Comparable<SnapshotId> {
    public SnapshotId {
        if (epoch < 0 || number < 0) {
            throw new IllegalArgumentException("an epoch or a snapshot's number is negative");
        }
    }

    public static SnapshotId read(WireReader in) {
        return new SnapshotId(in.integer(), in.number());
    }

    public WireWriter write(WireWriter out) {
        return out.number(epoch).number(number);
    }

    /** Its name in the snapshot folder. */
    public String folderName() {
        return "snapshot-" + epoch + "-" + number;
    }

    @Override
    public int compareTo(SnapshotId other) {
        return epoch != other.epoch ? Integer.compare(epoch, other.epoch) : Long.compare(number, other.number);
    }
}
