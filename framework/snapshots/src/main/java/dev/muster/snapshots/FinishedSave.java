package dev.muster.snapshots;

import dev.muster.compress.Compress;
import dev.muster.core.Node;
import dev.muster.core.ProcessName;
import dev.muster.files.FileTasks;
import dev.muster.files.disk.Disk;
import dev.muster.services.Worker;
import dev.muster.sstore.SavedFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;

/**
 * A save that {@link AbstractStore} has listed and moved out of its rank's reach. The methods that throw {@link
 * IOException} block, so call them in its {@link #tasks}. Each returns the files with their checksums.
 */
public final class FinishedSave {
    private final Node node;
    private final Compress compress;
    private final ProcessName rank;
    private final long number;
    private final Path folder;
    private final List<SavedFile> files;
    private final FileTasks tasks;
    private final Worker syncs;

    FinishedSave(
            Node node,
            Compress compress,
            ProcessName rank,
            long number,
            Path folder,
            List<SavedFile> files,
            FileTasks tasks,
            Worker syncs) {
        this.node = node;
        this.compress = compress;
        this.rank = rank;
        this.number = number;
        this.folder = folder;
        this.files = List.copyOf(files);
        this.tasks = tasks;
        this.syncs = syncs;
    }

    public ProcessName rank() {
        return rank;
    }

    public long number() {
        return number;
    }

    /** Where the files lie. Its parent is the store's to use. The folder is removed afterwards, if it is still there. */
    public Path folder() {
        return folder;
    }

    /** What the folder holds, without checksums. */
    public List<SavedFile> files() {
        return files;
    }

    /** The rank's queue for blocking work, which is cancelled when the rank is dropped. */
    public FileTasks tasks() {
        return tasks;
    }

    /** Whether the job packs its files. If not, they are stored as they are. */
    public boolean needsPacking() {
        return !compress.name().equals(Compress.NONE);
    }

    /** Makes the new folder {@code part}, on the same file system, and syncs it. Files that need no packing are not copied. */
    public List<SavedFile> moveTo(Path part) throws IOException {
        return fill(part, () -> {
            if (needsPacking()) {
                return packer().pack(node, compress, folder, files, part, true);
            }
            List<SavedFile> sealed = packer().seal(folder, files);
            Disk.rename(folder, part);
            return sealed;
        });
    }

    /** Packs the files into a new folder, under their own names. Nothing is synced. */
    public List<SavedFile> packInto(Path to) throws IOException {
        return fill(to, () -> packer().pack(node, compress, folder, files, to, false));
    }

    /** Packs the files into a stream, one after the other with nothing between, and leaves it open. */
    public List<SavedFile> packInto(OutputStream to) throws IOException {
        return packer().pack(node, compress, folder, files, to);
    }

    private Packer packer() {
        return new Packer(tasks, sync -> syncs.run(sync::run, () -> {}, _ -> {}));
    }

    private static List<SavedFile> fill(Path to, FileTasks.Task<List<SavedFile>> filling) throws IOException {
        Disk.createFolder(to);
        try {
            return filling.run();
        } catch (IOException e) {
            Disk.remove(to);
            throw e;
        }
    }
}
