package dev.muster.sstore.stage;

import dev.muster.compress.Compress;
import dev.muster.core.Node;
import dev.muster.core.ProcessName;
import dev.muster.core.Refusal;
import dev.muster.core.Scratch;
import dev.muster.files.FileTasks;
import dev.muster.files.TreeTarget;
import dev.muster.files.TreeTransfers;
import dev.muster.files.disk.Disk;
import dev.muster.routed.Messenger;
import dev.muster.routed.shared.Router;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.snapshots.FolderStore;
import dev.muster.snapshots.Packer;
import dev.muster.sstore.SavedFile;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.SnapshotId;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Packs and unpacks on the rank's node, so that only stored bytes travel. */
final class StageStore extends FolderStore {
    /** A daemon asks to send the files of the rank's save. */
    record StageStoreRequest(String transfer, ProcessName rank, long number) implements TypedMessenger.Bulk {}

    /** A daemon asks for the rank's files in a snapshot. */
    record StageRestoreRequest(String transfer, ProcessName rank, SnapshotId snapshot) implements TypedMessenger.Bulk {}

    private final Path root;
    private final TypedMessenger messenger;
    private final TreeTransfers transfers;
    /** The newest transfer of each rank here. A rank has one at a time. */
    private final Map<ProcessName, TreeTransfers.Transfer> open = new HashMap<>();

    private long nextSerial;
    private boolean closed;
    private boolean rootMade;

    StageStore(
            Path root,
            Node node,
            Messenger messenger,
            Path workspace,
            Compress compress,
            Function<String, Compress> unpackers) {
        super(StageSstore.NAME, root, node, messenger, workspace, compress, unpackers);
        this.root = root;
        this.messenger = new TypedMessenger(messenger);
        this.transfers = new TreeTransfers(node, messenger, "sstore.stage");
        this.messenger.listen(StageStoreRequest.class, this::serveStore);
        this.messenger.listen(StageRestoreRequest.class, this::serveRestore);
    }

    // The head needs no callbacks, since the daemon reports how its transfer ended.
    private void serveStore(int daemon, StageStoreRequest request) {
        if (!closed) {
            Path part = workspace.resolve(SavedRank.partName(request.rank, request.number));
            transfers.receive(request.transfer, daemon, TreeTarget.at(part).synced(), () -> {}, _ -> {});
        }
    }

    private void serveRestore(int daemon, StageRestoreRequest request) {
        if (!closed) {
            SavedRank saved = offers.find(request.snapshot, request.rank.rank()).orElseThrow();
            SavedTree tree = new SavedTree(storedFolder(request.snapshot, saved), saved.files(), true);
            transfers.send(request.transfer, daemon, tree, () -> {}, _ -> {});
        }
    }

    @Override
    public void prepare(ProcessName rank, Optional<SnapshotId> from, Runnable ready, Consumer<Refusal> failed) {
        try {
            if (!rootMade) {
                node.facility(Scratch.class).create(root);
                rootMade = true;
            }
        } catch (Refusal e) {
            answer(
                    rank,
                    () -> failed.accept(new Refusal(
                            "cannot make a folder in " + root.getParent() + " on " + node.hostName(),
                            remedyForFolders())));
            return;
        }
        super.prepare(rank, from, ready, failed);
    }

    @Override
    protected String remedyForFolders() {
        return "Set " + StageSstore.LOCAL_DIR.name() + " to a folder that every node has and that you can write to.";
    }

    @Override
    protected void storeFiles(FinishedSave save, Consumer<List<SavedFile>> stored, Consumer<String> failed) {
        if (compress.name().equals(Compress.NONE)) {
            upload(save, new SavedTree(save.folder(), save.files(), false), stored, failed);
            return;
        }
        Path packed = save.folder().resolveSibling("packed");
        Consumer<String> giveUp = removing(save.tasks(), packed, failed);
        save.tasks()
                .run(
                        () -> pack(save, packed),
                        tree -> upload(save, tree, removing(save.tasks(), packed, stored), giveUp),
                        giveUp);
    }

    private SavedTree pack(FinishedSave save, Path to) throws IOException {
        Disk.createFolder(to);
        List<SavedFile> files = new Packer(save.tasks()).pack(node, compress, save.folder(), save.files(), to, false);
        Disk.remove(save.folder());
        return new SavedTree(to, files, true);
    }

    private void upload(FinishedSave save, SavedTree tree, Consumer<List<SavedFile>> stored, Consumer<String> failed) {
        String name = newName();
        open.put(save.rank(), transfers.send(name, Router.HEAD, tree, () -> stored.accept(tree.files()), failed));
        messenger.sendToHead(new StageStoreRequest(name, save.rank(), save.number()));
    }

    @Override
    protected void restoreFiles(Restore restore, Runnable restored, Consumer<String> failed) {
        if (restore.saved().compress().equals(Compress.NONE)) {
            download(restore, restore.to(), restored, failed);
            return;
        }
        FileTasks tasks = restore.tasks();
        Path packed = restore.to().resolveSibling("fetched");
        Consumer<String> giveUp = removing(tasks, packed, failed);
        Runnable unpack = () -> tasks.run(
                () -> new Packer(tasks)
                        .unpack(restore.compress(), packed, restore.saved().files(), restore.to()),
                removing(tasks, packed, _ -> restored.run()),
                giveUp);
        download(restore, packed, unpack, giveUp);
    }

    private void download(Restore restore, Path to, Runnable done, Consumer<String> failed) {
        String name = newName();
        open.put(restore.rank(), transfers.receive(name, Router.HEAD, TreeTarget.at(to), done, failed));
        messenger.sendToHead(new StageRestoreRequest(name, restore.rank(), restore.id()));
    }

    private String newName() {
        return messenger.raw().self() + "." + nextSerial++;
    }

    private static <T> Consumer<T> removing(FileTasks tasks, Path folder, Consumer<T> then) {
        return result -> {
            tasks.cleanUp(() -> Disk.remove(folder));
            then.accept(result);
        };
    }

    @Override
    public void drop(ProcessName rank) {
        Optional.ofNullable(open.remove(rank)).ifPresent(TreeTransfers.Transfer::cancel);
        super.drop(rank);
    }

    /** Transfers that only passed through the daemon go on, since the router sends their chunks again. */
    @Override
    public void lost(int member) {
        transfers.lost(member);
    }

    @Override
    public void close() {
        closed = true;
        transfers.close();
        super.close();
    }
}
