package dev.muster.snapshots;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.ProcessName;
import dev.muster.core.Refusal;
import dev.muster.files.FileTasks;
import dev.muster.files.disk.Disk;
import dev.muster.files.disk.FolderLock;
import dev.muster.posix.WorkerThread;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.Snapshot;
import dev.muster.sstore.SnapshotId;
import dev.muster.sstore.shared.SnapshotFolder;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** A snapshot folder on disk. Its work has a thread of its own, and so never waits behind the ranks' files. */
public final class LockedFolder implements SnapshotFolder {
    private final Path folder;
    private final Loop loop;
    private final FolderLock lock;
    private final SnapshotWriter writer;
    private final WorkerThread worker;
    private volatile int nextEpoch;
    private boolean closed;

    private LockedFolder(Path folder, int keep, Loop loop) throws IOException {
        this.folder = folder;
        this.loop = loop;
        this.lock = FolderLock.tryLock(folder)
                .orElseThrow(() -> new Refusal(
                        "another job is using the snapshot folder " + folder,
                        "Wait until it has ended, or give this job a folder of its own."));
        this.writer = new SnapshotWriter(folder, keep);
        this.worker = new WorkerThread("snapshot-folder", loop);
        try {
            NavigableSet<SnapshotId> ids = new SnapshotReader(folder).scan();
            this.nextEpoch = ids.isEmpty() ? 0 : ids.last().epoch() + 1;
        } catch (IOException e) {
            lock.close();
            throw e;
        }
    }

    /**
     * Makes the folder if it is missing and locks it, or refuses. It blocks, so call it before the loop runs. The folder
     * holds snapshots if {@link #nextEpoch} is above 0.
     *
     * @param keep how many of the newest snapshots stay
     */
    public static LockedFolder open(Path folder, int keep, Loop loop) {
        try {
            create(requireUtf8(folder.toAbsolutePath()));
            return new LockedFolder(requireUtf8(folder.toRealPath()), keep, loop);
        } catch (IOException e) {
            throw new Refusal(
                    "cannot use " + folder + " as the snapshot folder: " + Disk.describe(e),
                    "Name a folder that you can write to, on a file system that has locks.");
        }
    }

    /** Java replaces each byte that is not UTF-8 with U+FFFD, so such a path would name another folder. */
    private static Path requireUtf8(Path folder) {
        if (folder.toString().contains("\uFFFD")) {
            throw new Refusal(
                    "the path of the snapshot folder is not UTF-8: " + folder,
                    "Name a folder whose whole path is, from / on.");
        }
        return folder;
    }

    private static void create(Path folder) throws IOException {
        Path parent = folder.getParent();
        if (parent == null || Files.isDirectory(folder)) {
            return;
        }
        create(parent);
        try {
            Disk.createFolder(folder);
            Disk.sync(parent);
        } catch (FileAlreadyExistsException e) {
            if (!Files.isDirectory(folder)) {
                throw new IOException(folder + " is not a folder", e);
            }
        }
    }

    /** For a caller that learns the count from a snapshot. */
    public void keepNewest(int count) {
        writer.keepNewest(count);
    }

    /** Its real path. */
    public Path path() {
        return folder;
    }

    @Override
    public int nextEpoch() {
        return nextEpoch;
    }

    @Override
    public void onSpoiled(Consumer<String> listener) {
        writer.onSpoiled(line -> loop.post(() -> listener.accept(line)));
    }

    /** Like {@link #find}, but blocks. It is for the time before the first other request. */
    public Found findNow(OptionalLong number) {
        try {
            return writer.find(number);
        } catch (IOException e) {
            throw refusal("read the snapshots", e);
        }
    }

    @Override
    public void find(OptionalLong number, Consumer<Found> found, Consumer<Refusal> failed) {
        ask("read the snapshots", () -> writer.find(number), found, failed);
    }

    @Override
    public void beginLaunch(Consumer<Path> workspace, Consumer<Refusal> failed) {
        ask("make a work folder", writer::beginLaunch, workspace, failed);
    }

    @Override
    public void commit(
            long number,
            Map<String, List<Bytes>> job,
            List<SavedRank> ranks,
            Consumer<Snapshot> complete,
            Consumer<Refusal> failed) {
        List<SavedRank> parts = List.copyOf(ranks);
        // Raised at once, so that a recovery that begins meanwhile takes a later epoch.
        for (SavedRank rank : parts) {
            nextEpoch = Math.max(nextEpoch, rank.name().epoch() + 1);
        }
        ask("complete snapshot " + number, () -> writer.commit(number, job, parts), complete, failed);
    }

    @Override
    public void discard(ProcessName rank, long number) {
        submit(() -> writer.discard(rank, number));
    }

    @Override
    public void release(SnapshotId id) {
        submit(() -> {
            writer.release(id);
            writer.deleteSetAside();
        });
    }

    @Override
    public void close(Runnable unlocked) {
        submit(() -> {
            try (lock) {
                writer.checkLast();
                writer.sweep();
                writer.deleteSetAside();
            } catch (IOException e) {
                // The snapshots are safe, and the next run sweeps.
            }
        });
        closed = true;
        worker.submit(() -> loop.post(unlocked));
        worker.retire();
    }

    /** Drops work that comes after {@link #close}, when another job may hold the lock. */
    private void submit(Runnable work) {
        if (!closed) {
            worker.submit(work);
        }
    }

    private <T> void ask(String action, FileTasks.Task<T> task, Consumer<T> done, Consumer<Refusal> failed) {
        if (closed) {
            loop.post(() -> failed.accept(refusal(action, new IOException("the job has ended"))));
        }
        submit(() -> {
            try {
                T result = task.run();
                loop.post(() -> done.accept(result));
            } catch (IOException e) {
                loop.post(() -> failed.accept(refusal(action, e)));
            } catch (Refusal e) {
                loop.post(() -> failed.accept(e));
            }
            writer.deleteSetAside();
        });
    }

    private Refusal refusal(String action, IOException problem) {
        return new Refusal(
                "cannot " + action + " in " + folder + ": " + Disk.describe(problem),
                "Check that the folder is there and has room. The complete snapshots in it are unharmed.");
    }
}
