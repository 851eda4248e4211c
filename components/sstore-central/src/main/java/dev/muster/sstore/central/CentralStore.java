package dev.muster.sstore.central;

import dev.muster.compress.Compress;
import dev.muster.core.Node;
import dev.muster.routed.Messenger;
import dev.muster.snapshots.Disk;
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
    protected void keep(Taken taken, Consumer<List<SavedFile>> kept, Consumer<String> failed) {
        taken.errands().run(() -> keep(taken), kept, failed);
    }

    private List<SavedFile> keep(Taken taken) throws IOException {
        Path part = workspace.resolve(SavedRank.partName(taken.rank(), taken.number()));
        Packer packer = new Packer(taken.errands());
        Disk.createFolder(part);
        try {
            if (!compress.name().equals(Compress.NONE)) {
                return packer.pack(node, compress, taken.folder(), taken.files(), part, true);
            }
            List<SavedFile> files = packer.seal(taken.folder(), taken.files());
            Disk.rename(taken.folder(), part);
            return files;
        } catch (IOException e) {
            Disk.remove(part);
            throw e;
        }
    }

    @Override
    protected void fetch(Wanted wanted, Runnable fetched, Consumer<String> failed) {
        Path from = storedFolder(wanted.id(), wanted.saved());
        wanted.errands()
                .run(
                        () -> new Packer(wanted.errands())
                                .unpack(wanted.compress(), from, wanted.saved().files(), wanted.to()),
                        _ -> fetched.run(),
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
