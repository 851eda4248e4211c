package dev.muster.server.preload;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.WireReader;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.preload.PreloadTarget;
import dev.muster.snapshots.Disk;
import dev.muster.snapshots.Names;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns {@link Chunks} back into files. It blocks. */
final class Unpacking {
    /** The owner keeps these on a folder, which could otherwise be neither filled nor removed. */
    private static final int OWNER_ALL = 0700;

    private static final int OWNER_READS = 0400;
    private static final int OWNER_EXECUTES = 0100;

    private final Path scratch;
    private final Path folder;
    private final Consumer<String> warn;
    private Bytes name = Bytes.EMPTY;
    private @Nullable FileChannel content;
    private long left;
    private long modifiedMs;
    private boolean warned;

    Unpacking(Path scratch, Consumer<String> warn) {
        this.scratch = scratch;
        this.folder = scratch.resolve(PreloadTarget.FOLDER_NAME);
        this.warn = warn;
    }

    /** An exception names the file by its place in the folder, so that it reads the same on every node. */
    void write(Bytes chunk) throws IOException {
        if (chunk.isEmpty()) {
            return;
        }
        WireReader records = Chunks.open(chunk);
        try {
            if (name.isEmpty()) {
                name = Bytes.utf8(PreloadTarget.FOLDER_NAME);
                Disk.createFolder(folder);
            }
            while (!records.atEnd()) {
                if (records.flag()) {
                    begin(records.choice(Item.Kind.class), records);
                } else {
                    append(records.bytes());
                }
            }
        } catch (IOException e) {
            String reason = e instanceof FileSystemException known ? known.getReason() : null;
            throw new IOException(name + ": " + (reason == null ? Disk.describe(e) : reason), e);
        }
    }

    private void begin(Item.Kind kind, WireReader record) throws IOException {
        name = record.bytes();
        Path path = Names.resolve(folder, name);
        if (kind == Item.Kind.LINK) {
            Files.createSymbolicLink(path, Names.resolve(Path.of(""), record.bytes()));
            return;
        }
        int mode = record.integer();
        if (kind == Item.Kind.FOLDER) {
            Files.setAttribute(Files.createDirectory(path), "unix:mode", mode | OWNER_ALL);
            return;
        }
        left = record.number();
        modifiedMs = record.number();
        content = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        // The copy has another owner than a file that the user could reach through its group.
        int own = mode | OWNER_READS | (kind == Item.Kind.PROGRAM ? OWNER_EXECUTES : 0);
        Files.setAttribute(path, "unix:mode", own);
        if ((own & OWNER_EXECUTES) != 0 && !Files.isExecutable(path)) {
            if (kind == Item.Kind.PROGRAM) {
                throw new IOException("no program can be executed there (noexec)");
            } else if (!warned) {
                warned = true;
                warn.accept("preloaded files cannot be executed in " + scratch.getParent() + " (noexec); --mca "
                        + Frameworks.PRELOAD_DIR.name() + " FOLDER picks another place");
            }
        }
    }

    private void append(Bytes bytes) throws IOException {
        FileChannel file = requireNonNull(content);
        for (ByteBuffer buffer = bytes.asBuffer(); buffer.hasRemaining(); ) {
            file.write(buffer);
        }
        left -= bytes.length();
        if (left == 0) {
            content = null;
            file.close();
            Files.setLastModifiedTime(Names.resolve(folder, name), FileTime.fromMillis(modifiedMs));
        }
    }

    void remove() {
        try {
            if (content != null) {
                content.close();
            }
        } catch (IOException e) {
            // It is removed anyway.
        }
        Disk.remove(scratch);
    }
}
