package dev.muster.snapshots.objects;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.muster.sstore.SnapshotId;
import java.io.IOException;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The one small object whose creation completes a snapshot. It has the size and checksum of the metadata. */
record CommitRecord(String workspace, int size, int checksum) {
    private static final Pattern LINE = Pattern.compile("(work-[0-9a-f]{16}) (\\d{1,9}) ([0-9a-f]{8})\n");

    /** Throws {@link ObjectDamage} if it is missing or garbled. */
    static CommitRecord read(ObjectStore objects, SnapshotId id) throws IOException {
        String key = ObjectKeys.commit(id);
        Matcher line = LINE.matcher(new String(Pieces.require(objects, key), US_ASCII));
        if (!line.matches()) {
            throw new ObjectDamage(key + " cannot be read");
        }
        return new CommitRecord(line.group(1), Integer.parseInt(line.group(2)), HexFormat.fromHexDigits(line.group(3)));
    }

    byte[] toBytes() {
        return (workspace + " " + size + " " + HexFormat.of().toHexDigits(checksum) + "\n").getBytes(US_ASCII);
    }
}
