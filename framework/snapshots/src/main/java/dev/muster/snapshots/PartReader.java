package dev.muster.snapshots;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.sstore.SavedFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Reads a rank's stored files one after the other, as pieces for a {@link PartWriter}. It blocks. */
public final class PartReader implements Closeable {
    /** The length of every piece but the last. */
    public static final int PIECE_BYTES = Disk.BUFFER_BYTES;

    private final Path root;
    private final List<SavedFile> files;
    private final List<Integer> checksums = new ArrayList<>();
    private final CRC32C checksum = new CRC32C();
    private @Nullable InputStream in;
    private long leftInFile;
    private long left;

    public PartReader(Path root, List<SavedFile> files) {
        this.root = root;
        this.files = files;
        this.left = files.stream().mapToLong(SavedFile::storedSize).sum();
    }

    /** How many pieces are still to be read. */
    public long pieces() {
        return Math.ceilDiv(left, PIECE_BYTES);
    }

    public Bytes next() throws IOException {
        byte[] piece = new byte[(int) Math.min(PIECE_BYTES, left)];
        for (int at = 0; at < piece.length; ) {
            advance();
            int count = requireNonNull(in).read(piece, at, (int) Math.min(piece.length - at, leftInFile));
            if (count < 0) {
                throw new IOException("'" + files.get(checksums.size()).path() + "' shrank while it was read");
            }
            checksum.update(piece, at, count);
            at += count;
            leftInFile -= count;
        }
        left -= piece.length;
        return Bytes.wrap(piece);
    }

    /** After the last piece: returns the checksum of each file. */
    public List<Integer> finish() throws IOException {
        advance();
        return checksums;
    }

    /** Moves on to the next file that has bytes left. */
    private void advance() throws IOException {
        while (leftInFile == 0 && checksums.size() < files.size()) {
            SavedFile file = files.get(checksums.size());
            if (in != null) {
                close();
                checksums.add((int) checksum.getValue());
                checksum.reset();
            } else if (file.kind() == SavedFile.Kind.FOLDER) {
                Disk.requireFolder(Names.resolve(root, file));
                checksums.add(0);
            } else {
                Disk.requireFolder(root);
                in = Disk.read(Names.resolve(root, file), file.storedSize());
                leftInFile = file.storedSize();
            }
        }
    }

    @Override
    public void close() throws IOException {
        InputStream open = in;
        in = null;
        if (open != null) {
            open.close();
        }
    }
}
