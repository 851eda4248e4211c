package dev.muster.server.preload;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.WireWriter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;

/** Reads the items of a walk into {@link Chunks}. It blocks. */
final class Packing {
    private final Walk walk;
    private @Nullable Item file;
    private @Nullable InputStream content;
    private long left;

    Packing(Walk walk) {
        this.walk = walk;
    }

    /** Returns nothing at the end. */
    Bytes next() throws IOException {
        WireWriter records = new WireWriter();
        while (records.length() < Chunks.BYTES) {
            if (content != null) {
                records.flag(false).bytes(read(content, requireNonNull(file), Chunks.BYTES - records.length() + 1));
                continue;
            }
            Item item = walk.next();
            if (item == null) {
                break;
            }
            begin(item, records);
        }
        return records.length() == 0 ? Bytes.EMPTY : Chunks.seal(records.toBytes());
    }

    private void begin(Item item, WireWriter records) throws IOException {
        records.flag(true).choice(item.kind()).bytes(item.name());
        if (item.kind() == Item.Kind.LINK) {
            records.bytes(Walk.targetOf(item));
            return;
        }
        records.number(item.mode());
        if (item.kind() != Item.Kind.FOLDER) {
            records.number(item.size()).number(item.modifiedMs());
            file = item;
            left = item.size();
            content = Files.newInputStream(item.source());
        }
    }

    private Bytes read(InputStream in, Item item, int room) throws IOException {
        byte[] bytes = new byte[(int) Math.min(left, room)];
        left -= bytes.length;
        if (in.readNBytes(bytes, 0, bytes.length) < bytes.length
                || (left == 0
                        && (in.read() >= 0
                                || Files.getLastModifiedTime(item.source()).toMillis() != item.modifiedMs()))) {
            throw new IOException(item.source() + " changed while it was being sent");
        }
        if (left == 0) {
            close();
        }
        return Bytes.wrap(bytes);
    }

    void close() {
        try {
            if (content != null) {
                content.close();
            }
        } catch (IOException e) {
            // It was only read.
        }
        content = null;
    }
}
