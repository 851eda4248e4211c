package dev.muster.snapshots;

import dev.muster.compress.Compress;
import dev.muster.core.Node;
import dev.muster.core.ProcessName;
import dev.muster.core.Refusal;
import dev.muster.files.FileTasks;
import dev.muster.files.disk.Disk;
import dev.muster.routed.Messenger;
import dev.muster.routed.shared.TypedMessenger;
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

/** What the built-in stores share: each rank's folders, the order of its saves, and the wording of failures. */
public abstract class FolderStore implements Store {
    /** A finished save, listed and moved out of the save folder. Its folder is removed afterwards, if it is still there. */
    public record FinishedSave(ProcessName rank, long number, Path folder, List<SavedFile> files, FileTasks tasks) {}

    /** A rank's stored files, which are to be checked and put in the new folder {@code to}. */
    public record Restore(
            ProcessName rank, SnapshotId id, SavedRank saved, Compress compress, Path to, FileTasks tasks) {}

    private record QueuedSave(long number, Instant started, Consumer<SavedRank> stored, Consumer<Refusal> failed) {}

    private record RankQueue(FileTasks tasks, Queue<QueuedSave> saves) {}

    protected final Node node;
    protected final Path workspace;
    protected final Compress compress;
    protected final OfferedSnapshots offers;

    private final String name;
    private final Path root;
    private final Function<String, Compress> unpackers;
    private final Map<ProcessName, RankQueue> ranks = new HashMap<>();

    /** The ranks' folders will lie in {@code root}. */
    protected FolderStore(
            String name,
            Path root,
            Node node,
            Messenger messenger,
            Path workspace,
            Compress compress,
            Function<String, Compress> unpackers) {
        this.name = name;
        this.root = root;
        this.node = node;
        this.workspace = workspace;
        this.compress = compress;
        this.unpackers = unpackers;
        this.offers = new OfferedSnapshots(new TypedMessenger(messenger));
    }

    /** Brings the files into the workspace and syncs them, and answers with their checksums or a reason. */
    protected abstract void storeFiles(FinishedSave save, Consumer<List<SavedFile>> stored, Consumer<String> failed);

    protected abstract void restoreFiles(Restore restore, Runnable restored, Consumer<String> failed);

    /** What to tell a user whose rank's folders cannot be made. */
    protected abstract String remedyForFolders();

    /** Where a rank's files lie in a complete snapshot, on the head. */
    protected final Path storedFolder(SnapshotId id, SavedRank rank) {
        return workspace.resolveSibling(id.folderName()).resolve(rank.folderName());
    }

    private Path home(ProcessName rank) {
        return root.resolve("rank-" + rank.rank() + "-" + rank.epoch());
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
        FileTasks tasks = local(rank).tasks;
        tasks.run(
                () -> {
                    Disk.createFolder(home(rank));
                    Disk.createFolder(saveFolder(rank));
                    return from;
                },
                _ -> from.ifPresentOrElse(id -> restore(rank, id, tasks, ready, failed), ready),
                reason -> failed.accept(new Refusal(
                        "cannot make the save folder of " + where(rank) + ": " + reason, remedyForFolders())));
    }

    private RankQueue local(ProcessName rank) {
        return ranks.computeIfAbsent(rank, _ -> new RankQueue(new FileTasks(node), new ArrayDeque<>()));
    }

    /** Runs an answer later on the loop, unless the rank is dropped first. */
    protected final void answer(ProcessName rank, Runnable answer) {
        local(rank).tasks.answer(answer);
    }

    private void restore(ProcessName rank, SnapshotId id, FileTasks tasks, Runnable ready, Consumer<Refusal> failed) {
        Consumer<String> refuse = reason -> failed.accept(new Refusal(
                "cannot restore " + where(rank) + " from snapshot " + id.number() + ": " + reason,
                "Check that the node has room, and the snapshot with 'muster snapshots " + workspace.getParent()
                        + "'."));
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
                            new Restore(rank, id, saved.get(), unpacker, restoreFolder(rank), tasks), ready, refuse);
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
                        new FinishedSave(rank, save.number, taken, listed, local.tasks),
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

    @Override
    public void close() {
        List.copyOf(ranks.keySet()).forEach(this::drop);
    }
}
