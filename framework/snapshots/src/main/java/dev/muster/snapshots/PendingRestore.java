package dev.muster.snapshots;

import dev.muster.compress.Compress;
import dev.muster.core.ProcessName;
import dev.muster.files.FileTasks;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.SnapshotId;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/**
 * A rank's stored files, which are to be checked and put in its restore folder. The methods that throw {@link IOException}
 * block, so call one of them in its {@link #tasks}.
 */
public final class PendingRestore {
    private final ProcessName rank;
    private final SnapshotId snapshot;
    private final SavedRank saved;
    private final Compress compress;
    private final Path folder;
    private final FileTasks tasks;

    PendingRestore(
            ProcessName rank, SnapshotId snapshot, SavedRank saved, Compress compress, Path folder, FileTasks tasks) {
        this.rank = rank;
        this.snapshot = snapshot;
        this.saved = saved;
        this.compress = compress;
        this.folder = folder;
        this.tasks = tasks;
    }

    /** The rank that is about to start. */
    public ProcessName rank() {
        return rank;
    }

    public SnapshotId snapshot() {
        return snapshot;
    }

    /** What the snapshot says of the rank's files. */
    public SavedRank saved() {
        return saved;
    }

    /** The restore folder, which is not made yet. Its parent is the store's to use. */
    public Path folder() {
        return folder;
    }

    /** The rank's queue for blocking work, which is cancelled when the rank is dropped. */
    public FileTasks tasks() {
        return tasks;
    }

    /** Makes and fills the restore folder from a folder that holds the stored files, and returns it. */
    public Path unpackFrom(Path stored) throws IOException {
        return new Packer(tasks).unpack(compress, StoredFiles.in(stored), saved.files(), folder);
    }

    /** The same from what {@link FinishedSave#packInto(java.io.OutputStream)} wrote. It leaves the stream open. */
    public Path unpackFrom(InputStream stored) throws IOException {
        return new Packer(tasks).unpack(compress, StoredFiles.in(stored, saved), saved.files(), folder);
    }
}
