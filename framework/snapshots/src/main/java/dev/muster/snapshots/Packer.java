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
import java.util.concurrent.Future;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.jspecify.annotations.Nullable;

/** Copies and checks a rank's files, in flat memory. It blocks, and stops early once its tasks are cancelled. */
public final class Packer {
    private final byte[] buffer = new byte[256 << 10];
    private final @Nullable FileTasks tasks;

    public Packer(@Nullable FileTasks tasks) {
        this.tasks = tasks;
    }

    /** Checksums and syncs files where they lie. */
    public List<SavedFile> seal(Path root, List<SavedFile> files) throws IOException {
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
            Future<?> early = EarlySync.start(path, shared ? 0 : file.size());
            if (shared) {
                // The rank could still change the file through its other name, so a copy replaces it.
                Files.delete(path);
            }
            try (OutputStream out =
                    shared ? new FileOutput(path, SavedFiles.modeOf(file), false) : OutputStream.nullOutputStream()) {
                checksum = copy(in, out, file.size(), path);
            }
            EarlySync.await(early);
        }
        Disk.sync(path);
        return new SavedFile(file.path(), file.kind(), file.size(), checksum, file.size(), checksum);
    }

    /** Packs files into the empty folder {@code to}. */
    public List<SavedFile> pack(Node node, Compress compress, Path from, List<SavedFile> files, Path to, boolean synced)
            throws IOException {
        List<SavedFile> packed = new ArrayList<>();
        for (SavedFile file : files) {
            if (file.kind() == SavedFile.Kind.FOLDER) {
                Disk.createFolder(SavedFiles.pathOf(to, file));
                packed.add(file);
                continue;
            }
            Path source = SavedFiles.pathOf(from, file);
            CRC32C stored = new CRC32C();
            try (InputStream in = Disk.read(source, file.size());
                    FileOutput target = new FileOutput(SavedFiles.pathOf(to, file), SavedFiles.modeOf(file), synced)
                            .flushingAhead(EarlySync.THREAD::execute)) {
                int checksum;
                try (OutputStream out = compress.pack(node, new CheckedOutputStream(target, stored))) {
                    checksum = copy(in, out, file.size(), source);
                }
                packed.add(new SavedFile(
                        file.path(), file.kind(), file.size(), checksum, target.size(), (int) stored.getValue()));
            }
        }
        if (synced) {
            SavedFiles.syncFolders(to, files);
        }
        return packed;
    }

    /** Unpacks files into the new folder {@code to}, and checks what comes out. */
    public Path unpack(Compress compress, Path from, List<SavedFile> files, Path to) throws IOException {
        Disk.requireFolder(from);
        Disk.createFolder(to);
        for (SavedFile file : files) {
            Path source = SavedFiles.pathOf(from, file);
            if (file.kind() == SavedFile.Kind.FOLDER) {
                Disk.requireFolder(source);
                Disk.createFolder(SavedFiles.pathOf(to, file));
                continue;
            }
            try (InputStream stored = Disk.read(source, file.storedSize());
                    InputStream in = compress.unpack(stored);
                    OutputStream out = new FileOutput(SavedFiles.pathOf(to, file), SavedFiles.modeOf(file), false)) {
                match(copy(in, out, file.size(), source), file.checksum(), source);
            }
        }
        return to;
    }

    /** Checks the files as they are stored, which takes no compress component. */
    void verify(Path root, List<SavedFile> files) throws IOException {
        Disk.requireFolder(root);
        for (SavedFile file : files) {
            Path path = SavedFiles.pathOf(root, file);
            if (file.kind() == SavedFile.Kind.FOLDER) {
                Disk.requireFolder(path);
                continue;
            }
            try (InputStream in = Disk.read(path, file.storedSize())) {
                match(copy(in, OutputStream.nullOutputStream(), file.storedSize(), path), file.storedChecksum(), path);
            }
        }
    }

    private static void match(int checksum, int expected, Path file) throws IOException {
        if (checksum != expected) {
            throw new IOException(file + " does not match its checksum");
        }
    }

    /** Returns the checksum of what it copied, which must be {@code size} bytes. */
    private int copy(InputStream in, OutputStream out, long size, Path source) throws IOException {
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
