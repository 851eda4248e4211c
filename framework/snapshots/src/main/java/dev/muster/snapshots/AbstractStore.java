package dev.muster.snapshots;

import dev.muster.compress.Compress;
import dev.muster.core.Node;
import dev.muster.core.ProcessName;
import dev.muster.core.Refusal;
import dev.muster.files.FileTasks;
import dev.muster.files.disk.Disk;
import dev.muster.routed.Messenger;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.services.Services;
import dev.muster.services.Worker;
import dev.muster.sstore.SavedFile;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.Snapshot;
import dev.muster.sstore.SnapshotId;
import dev.muster.sstore.Store;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Function;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A {@link Store} that needs only to be told how files are stored and fetched. It makes and removes the ranks' folders,
 * checks what a save holds, keeps each rank's saves in order, brings a snapshot's records from the head, and words the
 * failures. Its methods are called on the loop.
 */
@ConsumerType
public abstract class AbstractStore implements Store {
    private record QueuedSave(long number, Instant started, Consumer<SavedRank> stored, Consumer<Refusal> failed) {}

    private record RankQueue(FileTasks tasks, Queue<QueuedSave> saves) {}

    private final String name;
    private final Node node;
    private final String location;
    private final SaveRoot root;
    private final Compress compress;
    private final Function<String, Compress> unpackers;
    private final OfferedSnapshots offers;
    private final Worker syncs;
    private final Map<ProcessName, RankQueue> ranks = new HashMap<>();

    /**
     * Takes what the component's {@code open} or {@code openAt} was given.
     *
     * @param name the component's, which snapshots record
     * @param location the snapshot folder or URL, for messages
     */
    protected AbstractStore(
            String name,
            Node node,
            Messenger messenger,
            String location,
            SaveRoot root,
            Compress compress,
            Function<String, Compress> unpackers) {
        this.name = name;
        this.node = node;
        this.location = location;
        this.root = root;
        this.compress = compress;
        this.unpackers = unpackers;
        this.syncs = Services.of(node).newWorker();
        this.offers = new OfferedSnapshots(new TypedMessenger(messenger));
    }

    /**
     * Makes the files safe in the workspace. It answers once and later, unless the rank is dropped: with the files and
     * their checksums, or with a phrase that says why not.
     */
    protected abstract void storeFiles(FinishedSave save, Consumer<List<SavedFile>> stored, Consumer<String> failed);

    /** Fills the restore folder with checked copies, and answers in the same way. */
    protected abstract void restoreFiles(PendingRestore restore, Runnable restored, Consumer<String> failed);

    /** On the head: a rank's record in a snapshot that has been offered. */
    protected final Optional<SavedRank> offered(SnapshotId snapshot, int rank) {
        return offers.find(snapshot, rank);
    }

    /** The rank's queue for blocking work, which is cancelled when the rank is dropped. */
    protected final FileTasks tasks(ProcessName rank) {
        return local(rank).tasks;
    }

    private Path home(ProcessName rank) {
        return root.path.resolve("rank-" + rank.rank() + "-" + rank.epoch());
    }

    @Override
    public final Path saveFolder(ProcessName rank) {
        return home(rank).resolve("save");
    }

    @Override
    public final Path restoreFolder(ProcessName rank) {
        return home(rank).resolve("restore");
    }

    @Override
    public void prepare(ProcessName rank, Optional<SnapshotId> from, Runnable ready, Consumer<Refusal> failed) {
        FileTasks tasks = tasks(rank);
        try {
            root.make(node);
        } catch (Refusal e) {
            tasks.answer(() -> failed.accept(e));
            return;
        }
        tasks.run(
                () -> {
                    Disk.createFolder(home(rank));
                    Disk.createFolder(saveFolder(rank));
                    return from;
                },
                _ -> from.ifPresentOrElse(id -> restore(rank, id, tasks, ready, failed), ready),
                reason -> failed.accept(
                        new Refusal("cannot make the save folder of " + where(rank) + ": " + reason, root.remedy)));
    }

    private RankQueue local(ProcessName rank) {
        return ranks.computeIfAbsent(rank, _ -> new RankQueue(new FileTasks(node), new ArrayDeque<>()));
    }

    private void restore(ProcessName rank, SnapshotId id, FileTasks tasks, Runnable ready, Consumer<Refusal> failed) {
        Consumer<String> refuse = reason -> failed.accept(new Refusal(
                "cannot restore " + where(rank) + " from snapshot " + id.number() + ": " + reason,
                "Check that the node has room, and the snapshot with 'muster snapshots " + location + "'."));
        offers.ask(
                id,
                rank.rank(),
                saved -> tasks.answer(() -> {
                    if (saved.isEmpty()) {
                        refuse.accept("the head has no files of that rank");
                        return;
                    }
                    Compress unpacker;
                    try {
                        unpacker = unpackers.apply(saved.get().compress());
                    } catch (Refusal e) {
                        failed.accept(e);
                        return;
                    }
                    restoreFiles(
                            new PendingRestore(rank, id, saved.get(), unpacker, restoreFolder(rank), tasks),
                            ready,
                            refuse);
                }));
    }

    @Override
    public final void store(ProcessName rank, long number, Consumer<SavedRank> stored, Consumer<Refusal> failed) {
        RankQueue local = local(rank);
        local.saves.add(new QueuedSave(number, Instant.ofEpochMilli(System.currentTimeMillis()), stored, failed));
        if (local.saves.size() == 1) {
            storeNext(rank, local);
        }
    }

    private void storeNext(ProcessName rank, RankQueue local) {
        QueuedSave save = local.saves.element();
        Path finished = saveFolder(rank).resolve(Long.toString(save.number));
        Path taken = home(rank).resolve("taken");
        Consumer<Runnable> conclude = answer -> {
            local.tasks.cleanUp(() -> Disk.remove(taken));
            local.saves.remove();
            if (!local.saves.isEmpty()) {
                storeNext(rank, local);
            }
            answer.run();
        };
        Consumer<String> refuse = reason -> conclude.accept(() -> save.failed.accept(new Refusal(
                "cannot store save " + save.number + " of " + where(rank) + ": " + reason,
                "Check what the rank saves, and that there is room for it. Earlier snapshots are unharmed.")));
        local.tasks.run(
                () -> {
                    Disk.requireFolder(saveFolder(rank));
                    Disk.requireFolder(finished);
                    // A folder cannot be moved while it is read-only.
                    Disk.setMode(finished, Disk.OWNER_ALL);
                    Disk.rename(finished, taken);
                    return SavedFiles.list(taken);
                },
                listed -> storeFiles(
                        new FinishedSave(node, compress, rank, save.number, taken, listed, local.tasks, syncs),
                        files -> conclude.accept(() ->
                                save.stored.accept(new SavedRank(rank, name, compress.name(), save.started, files))),
                        refuse),
                refuse);
    }

    private String where(ProcessName rank) {
        return "rank " + rank.rank() + " on " + node.hostName();
    }

    @Override
    public void drop(ProcessName rank) {
        RankQueue local = ranks.remove(rank);
        if (local != null) {
            local.tasks.cancel();
            local.tasks.cleanUp(() -> Disk.remove(home(rank)));
        }
    }

    @Override
    public final void offer(Snapshot snapshot) {
        offers.add(snapshot);
    }

    /** A store whose head holds something for each daemon overrides this. */
    @Override
    public void lost(int member) {}

    @Override
    public void close() {
        List.copyOf(ranks.keySet()).forEach(this::drop);
        root.remove(node);
    }
}
