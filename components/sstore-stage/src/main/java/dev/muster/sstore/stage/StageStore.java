package dev.muster.sstore.stage;

import dev.muster.compress.Compress;
import dev.muster.core.Node;
import dev.muster.core.ProcessName;
import dev.muster.core.protocol.RecordCodec;
import dev.muster.files.FileTasks;
import dev.muster.files.Folders;
import dev.muster.files.TreeTarget;
import dev.muster.files.TreeTransfers;
import dev.muster.oob.Lane;
import dev.muster.routed.Messenger;
import dev.muster.snapshots.AbstractStore;
import dev.muster.snapshots.FinishedSave;
import dev.muster.snapshots.PendingRestore;
import dev.muster.snapshots.SaveRoot;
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
final class StageStore extends AbstractStore {
    /** A daemon asks to send the files of a rank's save. */
    record UploadRequest(String transfer, String part) {}

    /** A daemon asks for a rank's files in a snapshot. */
    record DownloadRequest(String transfer, int rank, SnapshotId snapshot) {}

    static final String STORE = "sstore.stage.store";
    private static final String RESTORE = "sstore.stage.restore";

    private static final int HEAD = 0;

    private final Path workspace;
    private final Messenger messenger;
    private final TreeTransfers transfers;
    /** The newest transfer of each rank here. A rank has one at a time. */
    private final Map<ProcessName, TreeTransfers.Transfer> open = new HashMap<>();

    private long nextSerial;
    private boolean closed;

    StageStore(
            SaveRoot root,
            Node node,
            Messenger messenger,
            Path workspace,
            Compress compress,
            Function<String, Compress> unpackers) {
        super(StageSstore.NAME, node, messenger, String.valueOf(workspace.getParent()), root, compress, unpackers);
        this.workspace = workspace;
        this.messenger = messenger;
        this.transfers = new TreeTransfers(node, messenger, "sstore.stage");
        messenger.listen(STORE, (daemon, in) -> serveStore(daemon, RecordCodec.read(UploadRequest.class, in)));
        messenger.listen(RESTORE, (daemon, in) -> serveRestore(daemon, RecordCodec.read(DownloadRequest.class, in)));
    }

    // The head needs no callbacks, since the daemon reports how its transfer ended.
    private void serveStore(int daemon, UploadRequest request) {
        if (!closed) {
            transfers.receive(
                    request.transfer,
                    daemon,
                    TreeTarget.at(workspace.resolve(request.part)).synced(),
                    () -> {},
                    _ -> {});
        }
    }

    private void serveRestore(int daemon, DownloadRequest request) {
        if (!closed) {
            SavedRank saved = offered(request.snapshot, request.rank).orElseThrow();
            Path stored =
                    workspace.resolveSibling(request.snapshot.folderName()).resolve(saved.folderName());
            transfers.send(request.transfer, daemon, new SavedTree(stored, saved.files(), true), () -> {}, _ -> {});
        }
    }

    @Override
    protected void storeFiles(FinishedSave save, Consumer<List<SavedFile>> stored, Consumer<String> failed) {
        if (!save.needsPacking()) {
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

    private static SavedTree pack(FinishedSave save, Path to) throws IOException {
        List<SavedFile> files = save.packInto(to);
        Folders.remove(save.folder());
        return new SavedTree(to, files, true);
    }

    private void upload(FinishedSave save, SavedTree tree, Consumer<List<SavedFile>> stored, Consumer<String> failed) {
        String name = newName();
        open.put(save.rank(), transfers.send(name, HEAD, tree, () -> stored.accept(tree.files()), failed));
        askHead(STORE, new UploadRequest(name, SavedRank.partName(save.rank(), save.number())));
    }

    @Override
    protected void restoreFiles(PendingRestore restore, Runnable restored, Consumer<String> failed) {
        if (restore.saved().compress().equals(Compress.NONE)) {
            download(restore, restore.folder(), restored, failed);
            return;
        }
        FileTasks tasks = restore.tasks();
        Path packed = restore.folder().resolveSibling("fetched");
        Consumer<String> giveUp = removing(tasks, packed, failed);
        Runnable unpack =
                () -> tasks.run(() -> restore.unpackFrom(packed), removing(tasks, packed, _ -> restored.run()), giveUp);
        download(restore, packed, unpack, giveUp);
    }

    private void download(PendingRestore restore, Path to, Runnable done, Consumer<String> failed) {
        String name = newName();
        open.put(restore.rank(), transfers.receive(name, HEAD, TreeTarget.at(to), done, failed));
        askHead(RESTORE, new DownloadRequest(name, restore.rank().rank(), restore.snapshot()));
    }

    private void askHead(String tag, Record request) {
        messenger.send(HEAD, tag, Lane.BULK, RecordCodec.encode(request));
    }

    private String newName() {
        return messenger.self() + "." + nextSerial++;
    }

    private static <T> Consumer<T> removing(FileTasks tasks, Path folder, Consumer<T> then) {
        return result -> {
            tasks.cleanUp(() -> Folders.remove(folder));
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
