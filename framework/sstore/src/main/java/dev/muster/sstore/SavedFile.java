package dev.muster.sstore;

import dev.muster.core.Bytes;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;

/**
 * A file or folder that a rank saved.
 *
 * @param path relative, with {@code /} between names; one that could lead outside the rank's folder is rejected
 * @param checksum the CRC-32C of the content
 * @param storedSize the size after packing
 * @param storedChecksum the CRC-32C after packing
 */
public record SavedFile(Bytes path, Kind kind, long size, int checksum, long storedSize, int storedChecksum) {
    /** All that is kept of a file's type and mode. */
    public enum Kind {
        FILE,
        EXECUTABLE,
        FOLDER
    }

    public SavedFile {
        for (String name : path.toLatin1().split("/", -1)) {
            if (name.isEmpty() || name.equals(".") || name.equals("..") || name.indexOf('\0') >= 0) {
                throw new IllegalArgumentException("the path '" + path + "' is not a plain relative one");
            }
        }
        if (size < 0 || storedSize < 0) {
            throw new IllegalArgumentException("the size of '" + path + "' is negative");
        }
    }

    public static SavedFile read(WireReader in) {
        return new SavedFile(
                in.bytes(), in.choice(Kind.class), in.number(), (int) in.number(), in.number(), (int) in.number());
    }

    public WireWriter write(WireWriter out) {
        return out.bytes(path)
                .choice(kind)
                .number(size)
                .number(Integer.toUnsignedLong(checksum))
                .number(storedSize)
                .number(Integer.toUnsignedLong(storedChecksum));
    }
}
