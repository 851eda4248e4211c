package dev.muster.sstore.central;

import dev.muster.compress.Compress;
import dev.muster.core.Node;
import dev.muster.files.disk.Disk;
import dev.muster.routed.Messenger;
import dev.muster.snapshots.FolderStore;
import dev.muster.snapshots.Packer;
import dev.muster.sstore.SavedFile;
import dev.muster.sstore.SavedRank;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Stores by a rename, or by packing from one folder of the workspace into another. */
final class CentralStore extends FolderStore {
    CentralStore(
            Node node, Messenger messenger, Path workspace, Compress compress, Function<String, Compress> unpackers) {
        super(CentralSstore.NAME, workspace, node, messenger, workspace, compress, unpackers);
    }

    @Override
    protected void storeFiles(FinishedSave save, Consumer<List<SavedFile>> stored, Consumer<String> failed) {
        save.tasks().run(() -> moveToWorkspace(save), stored, failed);
    }

    private List<SavedFile> moveToWorkspace(FinishedSave save) throws IOException {
        Path part = workspace.resolve(SavedRank.partName(save.rank(), save.number()));
        Packer packer = new Packer(save.tasks());
        Disk.createFolder(part);
        try {
            if (!compress.name().equals(Compress.NONE)) {
                return packer.pack(node, compress, save.folder(), save.files(), part, true);
            }
            List<SavedFile> files = packer.seal(save.folder(), save.files());
            Disk.rename(save.folder(), part);
            return files;
        } catch (IOException e) {
            Disk.remove(part);
            throw e;
        }
    }

    @Override
    protected void restoreFiles(Restore restore, Runnable restored, Consumer<String> failed) {
        Path from = storedFolder(restore.id(), restore.saved());
        restore.tasks()
                .run(
                        () -> new Packer(restore.tasks())
                                .unpack(
                                        restore.compress(),
                                        from,
                                        restore.saved().files(),
                                        restore.to()),
                        _ -> restored.run(),
                        failed);
    }

    @Override
    protected String remedyForFolders() {
        return "Use a snapshot folder that every node shares and that has room, or --mca sstore stage.";
    }

    @Override
    public void lost(int member) {
        // The head holds nothing for a daemon.
    }
}
