package dev.muster.sstore.central;

import dev.muster.compress.Compress;
import dev.muster.core.Node;
import dev.muster.routed.Messenger;
import dev.muster.snapshots.AbstractStore;
import dev.muster.snapshots.FinishedSave;
import dev.muster.snapshots.PendingRestore;
import dev.muster.snapshots.SaveRoot;
import dev.muster.sstore.SavedFile;
import dev.muster.sstore.SavedRank;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Stores by a rename, or by packing from one folder of the workspace into another. */
final class CentralStore extends AbstractStore {
    private final Path workspace;

    CentralStore(
            Node node, Messenger messenger, Path workspace, Compress compress, Function<String, Compress> unpackers) {
        super(
                CentralSstore.NAME,
                node,
                messenger,
                String.valueOf(workspace.getParent()),
                SaveRoot.in(
                        workspace,
                        "Use a snapshot folder that every node shares and that has room, or --mca sstore stage."),
                compress,
                unpackers);
        this.workspace = workspace;
    }

    @Override
    protected void storeFiles(FinishedSave save, Consumer<List<SavedFile>> stored, Consumer<String> failed) {
        Path part = workspace.resolve(SavedRank.partName(save.rank(), save.number()));
        save.tasks().run(() -> save.moveTo(part), stored, failed);
    }

    @Override
    protected void restoreFiles(PendingRestore restore, Runnable restored, Consumer<String> failed) {
        Path from = workspace
                .resolveSibling(restore.snapshot().folderName())
                .resolve(restore.saved().folderName());
        restore.tasks().run(() -> restore.unpackFrom(from), _ -> restored.run(), failed);
    }
}
