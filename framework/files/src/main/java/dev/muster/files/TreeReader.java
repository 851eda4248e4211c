package dev.muster.files;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.WireWriter;
import dev.muster.core.protocol.RecordCodec;
import dev.muster.files.disk.Disk;
import dev.muster.files.disk.FolderLock;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Cuts a tree into chunks for a {@link TreeWriter}. Small files share a chunk, and a large one spans many. */
final class TreeReader implements ChunkSender.Source {
    static final int CHUNK_BYTES = 256 << 10;

    /**
     * Starts an entry, or else goes on with the newest file.
     *
     * @param checksum what {@link #checksumOf} gives for it
     */
    record Piece(Optional<TreeEntry.EntryHeader> starts, int checksum, Bytes content) {
        /** Takes the CRC-32C of the file up to the piece's end, which the reader needs anyway, and covers the header too. */
        static int checksumOf(Optional<TreeEntry.EntryHeader> starts, CRC32C ofFile) {
            CRC32C ofHeader = new CRC32C();
            starts.ifPresent(
                    header -> ofHeader.update(RecordCodec.encode(header).toArray()));
            return (int) (ofFile.getValue() ^ ofHeader.getValue());
        }
    }

    private final FileTasks tasks;
    private final TreeSource entries;
    private final Consumer<String> failed;
    private final CRC32C checksum = new CRC32C();
    private @Nullable TreeEntry current;
    private InputStream content = InputStream.nullInputStream();
    private long left;

    /** Touches no file yet. It closes itself before it calls {@code failed}. */
    TreeReader(FileTasks tasks, TreeSource entries, Consumer<String> failed) {
        this.tasks = tasks;
        this.entries = entries;
        this.failed = failed;
    }

    @Override
    public void next(Consumer<Bytes> chunk) {
        tasks.runUnlessFailed(this::readChunk, chunk, reason -> {
            close();
            failed.accept(reason);
        });
    }

    private Bytes readChunk() throws IOException {
        WireWriter pieces = new WireWriter();
        while (pieces.length() < CHUNK_BYTES) {
            Optional<TreeEntry.EntryHeader> starts = Optional.empty();
            if (left == 0) {
                current = entries.next();
                if (current == null) {
                    break;
                }
                open(current);
                starts = Optional.of(current.header());
            }
            Bytes part = read(requireNonNull(current), CHUNK_BYTES - pieces.length());
            RecordCodec.write(pieces, new Piece(starts, Piece.checksumOf(starts, checksum), part));
        }
        return pieces.toBytes();
    }

    private void open(TreeEntry file) throws IOException {
        checksum.reset();
        left = file.size();
        content = InputStream.nullInputStream();
        if (file.kind() == TreeEntry.Kind.FOLDER) {
            Disk.requireFolder(file.path());
        } else if (file.kind() != TreeEntry.Kind.LINK && (left > 0 || !FolderLock.isHeld(file.path()))) {
            content = Disk.read(file.path(), left);
        }
    }

    private Bytes read(TreeEntry file, int room) throws IOException {
        byte[] bytes = new byte[(int) Math.min(left, room)];
        left -= bytes.length;
        if (content.readNBytes(bytes, 0, bytes.length) < bytes.length || (left == 0 && hasChanged(file))) {
            throw new IOException(file.path() + " changed while it was being sent");
        }
        checksum.update(bytes);
        if (left == 0) {
            content.close();
            entries.wasRead((int) checksum.getValue());
        }
        return Bytes.wrap(bytes);
    }

    private boolean hasChanged(TreeEntry file) throws IOException {
        Optional<Long> modifiedMs = file.header().modifiedMs();
        return content.read() >= 0
                || (modifiedMs.isPresent()
                        && Files.getLastModifiedTime(file.path()).toMillis() != modifiedMs.get());
    }

    @Override
    public void close() {
        tasks.cancel();
        tasks.cleanUp(() -> content.close());
    }
}
