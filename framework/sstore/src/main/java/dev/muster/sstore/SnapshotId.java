package dev.muster.sstore;

import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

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

    /** Returns the snapshot that has this {@link #folderName}, or nothing if the name is no snapshot's. */
    public static Optional<SnapshotId> parse(String name) {
        Matcher parts = Pattern.compile("snapshot-(0|[1-9][0-9]{0,8})-(0|[1-9][0-9]{0,18})")
                .matcher(name);
        long number = parts.matches() ? Long.parseUnsignedLong(parts.group(2)) : -1;
        return number < 0 ? Optional.empty() : Optional.of(new SnapshotId(Integer.parseInt(parts.group(1)), number));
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
