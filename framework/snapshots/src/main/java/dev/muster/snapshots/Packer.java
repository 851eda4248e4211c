package dev.muster.snapshots;

import dev.muster.compress.Compress;
import dev.muster.core.Node;
import dev.muster.files.FileTasks;
import dev.muster.files.disk.Disk;
import dev.muster.files.disk.FileOutput;
import dev.muster.sstore.SavedFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Copies and checks a rank's files, in flat memory. It blocks, and stops early once its tasks are cancelled. */
final class Packer {
    private final byte[] buffer = new byte[256 << 10];
    private final @Nullable FileTasks tasks;
    private final Consumer<Runnable> background;

    Packer(@Nullable FileTasks tasks) {
        this(tasks, Runnable::run);
    }

    /** {@code background} runs a sync on another thread. */
    Packer(@Nullable FileTasks tasks, Consumer<Runnable> background) {
        this.tasks = tasks;
        this.background = background;
    }

    /** Checksums and syncs files where they lie. */
    List<SavedFile> seal(Path root, List<SavedFile> files) throws IOException {
        List<SavedFile> sealed = new ArrayList<>();
        for (SavedFile file : files) {
            sealed.add(file.kind() == SavedFile.Kind.FOLDER ? file : seal(root, file));
        }
        SavedFiles.syncFolders(root, files);
        return sealed;
    }

    private SavedFile seal(Path root, SavedFile file) throws IOException {
        Path path = SavedFiles.pathOf(root, file);
        boolean shared = SavedFiles.isHardLinked(path);
        int checksum;
        try (InputStream in = Disk.read(path, file.size())) {
            EarlySync early = new EarlySync(background, path, shared ? 0 : file.size());
            if (shared) {
                // The rank could still change the file through its other name, so a copy replaces it.
                Files.delete(path);
            }
            try (OutputStream out =
                    shared ? new FileOutput(path, SavedFiles.modeOf(file), false) : OutputStream.nullOutputStream()) {
                checksum = copy(in, out, file.size(), path.toString());
            }
            early.finish();
        }
        Disk.sync(path);
        return new SavedFile(file.path(), file.kind(), file.size(), checksum, file.size(), checksum);
    }

    /** Packs files into the empty folder {@code to}. */
    List<SavedFile> pack(Node node, Compress compress, Path from, List<SavedFile> files, Path to, boolean synced)
            throws IOException {
        List<SavedFile> packed = new ArrayList<>();
        for (SavedFile file : files) {
            if (file.kind() == SavedFile.Kind.FOLDER) {
                Disk.createFolder(SavedFiles.pathOf(to, file));
                packed.add(file);
                continue;
            }
            try (FileOutput target = new FileOutput(SavedFiles.pathOf(to, file), SavedFiles.modeOf(file), synced)
                    .flushingAhead(background)) {
                packed.add(packFile(node, compress, from, file, target));
            }
        }
        if (synced) {
            SavedFiles.syncFolders(to, files);
        }
        return packed;
    }

    /** Packs files into one stream. */
    List<SavedFile> pack(Node node, Compress compress, Path from, List<SavedFile> files, OutputStream to)
            throws IOException {
        List<SavedFile> packed = new ArrayList<>();
        for (SavedFile file : files) {
            packed.add(file.kind() == SavedFile.Kind.FOLDER ? file : packFile(node, compress, from, file, to));
        }
        return packed;
    }

    private SavedFile packFile(Node node, Compress compress, Path from, SavedFile file, OutputStream to)
            throws IOException {
        Path source = SavedFiles.pathOf(from, file);
        MeasuredOutput stored = new MeasuredOutput(to);
        int checksum;
        try (InputStream in = Disk.read(source, file.size());
                OutputStream out = compress.pack(node, stored)) {
            checksum = copy(in, out, file.size(), source.toString());
        }
        return new SavedFile(file.path(), file.kind(), file.size(), checksum, stored.size(), stored.checksum());
    }

    /** Unpacks files into the new folder {@code to}, and checks what comes out. */
    Path unpack(Compress compress, StoredFiles from, List<SavedFile> files, Path to) throws IOException {
        Disk.createFolder(to);
        for (SavedFile file : files) {
            if (file.kind() == SavedFile.Kind.FOLDER) {
                from.requireFolder(file);
                Disk.createFolder(SavedFiles.pathOf(to, file));
                continue;
            }
            String name = from.nameOf(file);
            try (InputStream stored = from.open(file);
                    InputStream in = compress.unpack(stored);
                    OutputStream out = new FileOutput(SavedFiles.pathOf(to, file), SavedFiles.modeOf(file), false)) {
                match(copy(in, out, file.size(), name), file.checksum(), name);
            }
        }
        return to;
    }

    /** Checks the files as they are stored, which takes no compress component. */
    void verify(StoredFiles from, List<SavedFile> files) throws IOException {
        for (SavedFile file : files) {
            if (file.kind() == SavedFile.Kind.FOLDER) {
                from.requireFolder(file);
                continue;
            }
            String name = from.nameOf(file);
            try (InputStream in = from.open(file)) {
                match(copy(in, OutputStream.nullOutputStream(), file.storedSize(), name), file.storedChecksum(), name);
            }
        }
    }

    private static void match(int checksum, int expected, String file) throws IOException {
        if (checksum != expected) {
            throw new IOException(file + " does not match its checksum");
        }
    }

    /** Returns the checksum of what it copied, which must be {@code size} bytes. */
    private int copy(InputStream in, OutputStream out, long size, String source) throws IOException {
        CRC32C checksum = new CRC32C();
        long left = size;
        for (int count; left >= 0 && (count = in.read(buffer)) >= 0; left -= count) {
            if (tasks != null) {
                tasks.checkCancelled();
            }
            checksum.update(buffer, 0, count);
            out.write(buffer, 0, count);
        }
        if (left != 0) {
            throw new IOException(source + " no longer holds " + size + " bytes");
        }
        return (int) checksum.getValue();
    }
}
