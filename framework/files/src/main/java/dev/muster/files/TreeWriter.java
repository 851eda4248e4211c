package dev.muster.files;

import dev.muster.core.Bytes;
import dev.muster.core.WireReader;
import dev.muster.core.protocol.RecordCodec;
import dev.muster.files.disk.Disk;
import dev.muster.files.disk.FileOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Makes a tree in a new private folder, from the chunks of a {@link TreeReader}. */
final class TreeWriter implements ChunkReceiver.Sink {

    private static final ThreadLocal<ByteBuffer> BUFFERS =
            ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(TreeReader.CHUNK_BYTES));

    private final CRC32C checksum = new CRC32C();
    private final FileTasks tasks;
    private final FileTasks flushes;
    private final Path root;
    private final boolean synced;
    private final TreeTarget.FileCheck check;
    private final Consumer<String> failed;
    private final List<Path> foldersToSync = new ArrayList<>();
    private TreeEntry.EntryHeader current;
    private @Nullable FileOutput file;
    private boolean unfinished;

    /**
     * Touches no file yet.
     *
     * @param tasks cancelled when the writer closes
     * @param flushes where the disk is told to start on a large file
     * @param failed called after the writer has closed itself. The reason gives a file's path within the tree, so that it
     *     reads the same on every node.
     */
    TreeWriter(FileTasks tasks, FileTasks flushes, TreeTarget target, Consumer<String> failed) {
        this.tasks = tasks;
        this.flushes = flushes;
        this.root = target.root;
        this.synced = target.synced;
        this.check = target.check;
        this.failed = failed;
        this.current = TreeEntry.folder(root, Bytes.utf8(String.valueOf(root.getFileName())), 0)
                .header();
    }

    @Override
    public void write(Bytes chunk, Runnable written) {
        tasks.runUnlessFailed(() -> writeChunk(chunk), _ -> written.run(), reason -> {
            close();
            failed.accept(reason);
        });
    }

    private Path writeChunk(Bytes chunk) throws IOException {
        WireReader pieces = new WireReader(chunk);
        if (!unfinished) {
            named(() -> createFolder(root, Disk.OWNER_ALL));
            unfinished = true;
        }
        while (!pieces.atEnd()) {
            TreeReader.Piece piece = RecordCodec.read(TreeReader.Piece.class, pieces);
            ByteBuffer content = verified(piece);
            named(() -> {
                if (piece.starts().isPresent()) {
                    create(piece.starts().get());
                }
                if (file != null) {
                    append(file, content);
                }
            });
        }
        if (chunk.isEmpty()) {
            for (Path folder : foldersToSync) {
                Disk.sync(folder);
            }
            unfinished = false;
        }
        return root;
    }

    private interface FileStep {
        void run() throws IOException;
    }

    /** Names the entry in a failure. */
    private void named(FileStep step) throws IOException {
        try {
            step.run();
        } catch (IOException e) {
            String reason = e instanceof FileSystemException known ? known.getReason() : null;
            throw new IOException(current.name() + ": " + (reason == null ? Disk.describe(e) : reason), e);
        }
    }

    /** Returns the content outside the heap, where the checksum and the file can both take it without a copy. */
    private ByteBuffer verified(TreeReader.Piece piece) throws IOException {
        ByteBuffer content = BUFFERS.get().clear();
        boolean fits = piece.content().length() <= content.capacity();
        if (fits) {
            piece.content().copyTo(content);
        }
        if (piece.starts().isPresent()) {
            checksum.reset();
        }
        checksum.update(content.flip());
        if (!fits || TreeReader.Piece.checksumOf(piece.starts(), checksum) != piece.checksum()) {
            throw new IOException("a part arrived with a wrong checksum");
        }
        return content.rewind();
    }

    private void create(TreeEntry.EntryHeader entry) throws IOException {
        current = entry;
        Path path = PathBytes.resolve(root, entry.name());
        switch (entry.kind()) {
            case LINK -> Files.createSymbolicLink(path, PathBytes.resolve(Path.of(""), entry.linkTarget()));
            case FOLDER -> createFolder(path, entry.mode());
            case FILE -> {
                file = new FileOutput(path, entry.mode(), synced).flushingAhead(flush -> flushes.cleanUp(flush::run));
                check.created(new TreeEntry(path, entry));
            }
        }
    }

    private void createFolder(Path folder, int mode) throws IOException {
        Disk.createFolder(folder, mode);
        if (synced) {
            foldersToSync.add(folder);
        }
    }

    private void append(FileOutput out, ByteBuffer content) throws IOException {
        out.write(content);
        if (out.size() == current.size()) {
            file = null;
            out.close();
            if (current.modifiedMs().isPresent()) {
                Files.setLastModifiedTime(
                        PathBytes.resolve(root, current.name()),
                        FileTime.fromMillis(current.modifiedMs().get()));
            }
        }
    }

    /** No answer comes after this. An unfinished tree is removed. */
    void close() {
        tasks.cancel();
        tasks.cleanUp(() -> {
            try {
                if (file != null) {
                    file.abandon();
                }
            } finally {
                if (unfinished) {
                    unfinished = false;
                    Disk.remove(root);
                }
            }
        });
    }
}
