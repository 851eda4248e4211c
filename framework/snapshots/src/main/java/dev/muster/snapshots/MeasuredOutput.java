package dev.muster.snapshots;

import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.CRC32C;

/** Counts and checksums what passes, and leaves the stream beneath open. */
final class MeasuredOutput extends OutputStream {
    private final OutputStream out;
    private final CRC32C checksum = new CRC32C();
    private long size;

    MeasuredOutput(OutputStream out) {
        this.out = out;
    }

    long size() {
        return size;
    }

    int checksum() {
        return (int) checksum.getValue();
    }

    @Override
    public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        out.write(bytes, offset, length);
        checksum.update(bytes, offset, length);
        size += length;
    }
}
