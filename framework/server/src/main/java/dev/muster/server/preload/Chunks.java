package dev.muster.server.preload;

import dev.muster.core.Bytes;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.io.IOException;
import java.util.zip.CRC32C;

/**
 * The form of a chunk: a checksum, and records. A record starts an item, or holds the next bytes of the newest file, so
 * small files share a chunk and large ones span many.
 */
final class Chunks {
    static final int BYTES = 256 << 10;

    private Chunks() {}

    static Bytes seal(Bytes records) {
        Bytes flat = records.flat();
        return new WireWriter().number(checksum(flat)).rest(flat).toBytes();
    }

    static WireReader open(Bytes chunk) throws IOException {
        WireReader in = new WireReader(chunk);
        long expected = in.number();
        Bytes records = in.rest().flat();
        if (checksum(records) != expected) {
            throw new IOException("a part arrived with a wrong checksum");
        }
        return new WireReader(records);
    }

    private static long checksum(Bytes bytes) {
        CRC32C sum = new CRC32C();
        sum.update(bytes.asBuffer());
        return sum.getValue();
    }
}
