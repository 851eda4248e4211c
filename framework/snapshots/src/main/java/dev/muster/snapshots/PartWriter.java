package dev.muster.snapshots;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.sstore.SavedFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Makes a rank's files in a new folder, from the pieces of a {@link PartReader}. It blocks. */
public final class PartWriter implements Closeable {
    private final Path root;
    private final List<SavedFile> files;
    private final boolean synced;
    private final List<Integer> checksums = new ArrayList<>();
    private final CRC32C checksum = new CRC32C();
    private final byte[] buffer = new byte[PartReader.PIECE_BYTES];
    private @Nullable FileOutput out;
    private long leftInFile;
    private boolean unfinished;

    public PartWriter(Path root, List<SavedFile> files, boolean synced) {
        this.root = root;
        this.files = files;
        this.synced = synced;
    }

    public void write(Bytes piece) throws IOException {
        piece.copyTo(buffer, 0);
        for (int at = 0; at < piece.length(); ) {
            advance();
            int count = (int) Math.min(piece.length() - at, leftInFile);
            requireNonNull(out).write(buffer, at, count);
            checksum.update(buffer, at, count);
            at += count;
            leftInFile -= count;
        }
    }

    /** After the last piece: checks each file against the checksum that it should have. */
    public void finish(List<Integer> expected) throws IOException {
        advance();
        if (checksums.size() < files.size()) {
            throw new IOException("a part of '" + files.get(checksums.size()).path() + "' did not arrive");
        }
        for (int i = 0; i < files.size(); i++) {
            Packer.match(checksums.get(i), expected.get(i), Names.resolve(root, files.get(i)));
        }
        if (synced) {
            Disk.syncFolders(root, files);
        }
        unfinished = false;
    }

    /** Moves on to the next file that lacks bytes. */
    private void advance() throws IOException {
        if (!unfinished) {
            Disk.createFolder(root);
            unfinished = true;
        }
        while (leftInFile == 0 && checksums.size() < files.size()) {
            SavedFile file = files.get(checksums.size());
            if (out != null) {
                out.close();
                out = null;
                checksums.add((int) checksum.getValue());
                checksum.reset();
            } else if (file.kind() == SavedFile.Kind.FOLDER) {
                Disk.createFolder(Names.resolve(root, file));
                checksums.add(0);
            } else {
                out = new FileOutput(Names.resolve(root, file), file.kind(), synced);
                leftInFile = file.storedSize();
            }
        }
    }

    /** Removes what it has written, unless it has finished. */
    @Override
    public void close() throws IOException {
        try {
            if (out != null) {
                out.abandon();
            }
        } finally {
            if (unfinished) {
                Disk.remove(root);
            }
        }
    }
}
