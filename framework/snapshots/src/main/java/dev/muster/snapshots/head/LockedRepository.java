package dev.muster.snapshots.head;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.core.ProcessName;
import dev.muster.core.Refusal;
import dev.muster.files.disk.Disk;
import dev.muster.services.Services;
import dev.muster.services.Worker;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.Snapshot;
import dev.muster.sstore.SnapshotId;
import dev.muster.sstore.SnapshotRepository;
import dev.muster.sstore.shared.SnapshotFolder;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.function.Consumer;

/** A job's hold on a repository. Its work has a worker of its own, and so never waits behind the ranks' files. */
public final class LockedRepository implements SnapshotFolder {
    private final String name;
    private final Optional<URI> url;
    private final Loop loop;
    private final SnapshotRepository repository;
    private final SnapshotKeeper keeper;
    private final Worker worker;
    private final Consumer<String> say;
    private volatile int nextEpoch;
    /** Only the worker uses it. */
    private boolean launched;

    private boolean warned;
    private boolean closed;

    private LockedRepository(
            Node node, String name, Optional<URI> url, SnapshotRepository repository, Consumer<String> say)
            throws IOException {
        this.name = name;
        this.url = url;
        this.loop = node.loop();
        this.repository = repository;
        this.say = say;
        keeper = new SnapshotKeeper(repository, problem -> loop.post(() -> warn(problem)));
        worker = Services.of(node).newWorker();
        try {
            repository.lock();
            nextEpoch = repository.list().stream()
                    .mapToInt(id -> id.epoch() + 1)
                    .max()
                    .orElse(0);
        } catch (IOException | RuntimeException e) {
            try (repository) {
                throw e;
            }
        }
    }

    /**
     * Makes the folder if it is missing and locks it, or refuses. It blocks.
     *
     * @param user whose snapshots may be restarted from
     * @param say takes warnings, on the loop
     */
    public static LockedRepository inFolder(Node node, Path folder, int user, Consumer<String> say) {
        try {
            Path real = FolderRepository.create(folder);
            return new LockedRepository(
                    node,
                    real.toString(),
                    Optional.empty(),
                    new FolderRepository(real, user, () -> node.random(8)),
                    say);
        } catch (IOException e) {
            throw new Refusal(
                    "cannot use " + folder + " as the snapshot folder: " + Disk.describe(e),
                    "Name a folder that you can write to, on a file system that has locks.");
        }
    }

    /** Locks a component's repository. It blocks. */
    public static LockedRepository at(Node node, URI url, SnapshotRepository repository, Consumer<String> say)
            throws IOException {
        return new LockedRepository(node, url.toString(), Optional.of(url), repository, say);
    }

    /** Until this is called, all are kept. */
    public void keepNewest(int count) {
        keeper.keep = count;
    }

    /** The URL, or the folder's real path. */
    public String name() {
        return name;
    }

    @Override
    public Optional<URI> url() {
        return url;
    }

    @Override
    public int nextEpoch() {
        return nextEpoch;
    }

    @Override
    public void onSpoiled(Consumer<String> listener) {
        keeper.onSpoiled = line -> loop.post(() -> listener.accept(line));
    }

    /** Like {@link #find}, but blocks. It is for the time before the first other request. */
    public Found findNow(OptionalLong number) {
        try {
            return keeper.find(number);
        } catch (IOException e) {
            throw refusal("read the snapshots", Disk.describe(e));
        }
    }

    @Override
    public void find(OptionalLong number, Consumer<Found> found, Consumer<Refusal> failed) {
        ask("read the snapshots", () -> keeper.find(number), found, failed);
    }

    @Override
    public void beginLaunch(Consumer<String> workspace, Consumer<Refusal> failed) {
        ask("make a work folder", this::beginLaunchNow, workspace, failed);
    }

    /** A job that runs again may overwrite its results, and so is no longer finished. */
    private String beginLaunchNow() throws IOException {
        if (!launched) {
            repository.removeFinishRecord();
            launched = true;
        }
        return repository.beginLaunch();
    }

    /** Whether the location can tell a later job that this one has finished. */
    public boolean keepsFinishRecord() {
        return repository.keepsFinishRecord();
    }

    /** Returns what the last job left here if it finished, or refuses. It blocks, like {@link #findNow}. */
    public Optional<FinishRecord> finishRecordNow() {
        try {
            Optional<byte[]> stored = repository.readFinishRecord();
            return stored.isEmpty() ? Optional.empty() : Optional.of(FinishRecord.parse(stored.get()));
        } catch (IOException e) {
            throw new Refusal(
                    "cannot tell from muster.finished in " + name + " whether the job has finished: "
                            + Disk.describe(e),
                    "If the job is to go on from its newest snapshot, remove muster.finished.");
        }
    }

    /** Notes that the job has finished, and unlocks the location. It blocks, and is the only request to this object. */
    public void finishNow(FinishRecord record) throws IOException {
        try (repository) {
            repository.writeFinishRecord(record.toBytes());
        }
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
        ask("complete snapshot " + number, () -> keeper.commit(number, job, parts), complete, failed);
    }

    @Override
    public void discard(ProcessName rank, long number) {
        cleanUp(() -> repository.discard(rank, number));
    }

    @Override
    public void release(SnapshotId id) {
        cleanUp(() -> {
            keeper.release(id);
            repository.tidy();
        });
    }

    @Override
    public void close(Runnable unlocked) {
        cleanUp(() -> {
            try (repository) {
                keeper.checkLast();
            }
        });
        closed = true;
        worker.run(() -> {}, unlocked, _ -> {});
    }

    /** Drops work that comes after {@link #close}, when another job may hold the lock. */
    private void cleanUp(Worker.Task work) {
        if (!closed) {
            worker.run(work, () -> {}, problem -> {
                throwIfFault(problem);
                warn(problem);
            });
        }
    }

    private <T> void ask(String action, Callable<T> task, Consumer<T> done, Consumer<Refusal> failed) {
        if (closed) {
            loop.post(() -> failed.accept(refusal(action, "the job has ended")));
            return;
        }
        worker.call(task, done, problem -> {
            // Even after a fault the caller gets its answer, or its job could never end.
            failed.accept(problem instanceof Refusal refusal ? refusal : refusal(action, describe(problem)));
            throwIfFault(problem);
        });
        cleanUp(repository::tidy);
    }

    /** On the loop, a component's fault ends the job and is traced to its plug-in. */
    private static void throwIfFault(Exception problem) {
        if (problem instanceof RuntimeException fault && !(problem instanceof Refusal)) {
            throw fault;
        }
    }

    private static String describe(Exception problem) {
        return problem instanceof IOException failure ? Disk.describe(failure) : String.valueOf(problem.getMessage());
    }

    /** What stays in a folder is swept by the next run, and can be seen there. At a URL it may cost money unseen. */
    private void warn(Exception problem) {
        if (url.isPresent() && !warned) {
            warned = true;
            say.accept("cannot clean up in " + name + ": " + describe(problem)
                    + "\nOld snapshots or unfinished saves may stay there until a later job removes them.");
        }
    }

    private Refusal refusal(String action, String reason) {
        return new Refusal(
                "cannot " + action + " in " + name + ": " + reason,
                "Check that the " + (url.isEmpty() ? "folder is there" : "store can be reached")
                        + " and has room. The complete snapshots in it are unharmed.");
    }
}
