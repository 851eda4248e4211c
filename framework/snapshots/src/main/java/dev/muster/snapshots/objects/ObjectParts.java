package dev.muster.snapshots.objects;

import static java.util.Objects.requireNonNull;

import dev.muster.compress.Compress;
import dev.muster.core.Node;
import dev.muster.core.ProcessName;
import dev.muster.core.Refusal;
import dev.muster.files.FileTasks;
import dev.muster.routed.Messenger;
import dev.muster.snapshots.AbstractStore;
import dev.muster.snapshots.FinishedSave;
import dev.muster.snapshots.PendingRestore;
import dev.muster.snapshots.SaveRoot;
import dev.muster.sstore.SavedFile;
import dev.muster.sstore.SnapshotId;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** On a node: writes each save of its ranks as one stream of pieces, and reads it back for a restart. */
final class ObjectParts extends AbstractStore {
    private final ObjectSstore component;
    private final Node node;
    private final URI location;
    private final String workspace;
    private volatile @Nullable ObjectStore objects;

    ObjectParts(
            ObjectSstore component,
            Node node,
            Messenger messenger,
            URI location,
            String workspace,
            Compress compress,
            Function<String, Compress> unpackers) {
        super(
                component.name,
                node,
                messenger,
                location.toString(),
                SaveRoot.onNode(node, component.localFolder(node), remedy(component)),
                compress,
                unpackers);
        this.component = component;
        this.node = node;
        this.location = location;
        this.workspace = workspace;
    }

    private static String remedy(ObjectSstore component) {
        return "Check the parameters that 'muster info sstore " + component.name
                + "' lists, which must suit every node.";
    }

    /** A node that cannot reach the service fails the launch now, and not each snapshot later. */
    @Override
    public void prepare(ProcessName rank, Optional<SnapshotId> from, Runnable ready, Consumer<Refusal> failed) {
        tasks(rank)
                .run(
                        this::connectOnce,
                        refused -> refused.ifPresentOrElse(failed, () -> super.prepare(rank, from, ready, failed)),
                        reason -> failed.accept(new Refusal(
                                "cannot reach " + location + " from " + node.hostName() + ": " + reason,
                                remedy(component))));
    }

    private synchronized Optional<Refusal> connectOnce() throws IOException {
        try {
            if (objects == null) {
                ObjectStore connected = component.connect(node, location);
                try {
                    connected.list(ObjectKeys.LOCKS);
                } catch (IOException e) {
                    try (connected) {
                        throw e;
                    }
                }
                objects = connected;
            }
            return Optional.empty();
        } catch (Refusal e) {
            return Optional.of(e);
        }
    }

    @Override
    protected void storeFiles(FinishedSave save, Consumer<List<SavedFile>> stored, Consumer<String> failed) {
        save.tasks().run(() -> upload(save), stored, failed);
    }

    private List<SavedFile> upload(FinishedSave save) throws IOException {
        String prefix = ObjectKeys.part(workspace, save.rank(), save.number());
        try (Pieces.PieceOutput out = new Pieces.PieceOutput(requireNonNull(objects), prefix)) {
            List<SavedFile> files = save.packInto(out);
            out.finish();
            return files;
        }
    }

    @Override
    protected void restoreFiles(PendingRestore restore, Runnable restored, Consumer<String> failed) {
        restore.tasks().run(() -> download(restore), _ -> restored.run(), failed);
    }

    private Path download(PendingRestore restore) throws IOException {
        ObjectStore source = requireNonNull(objects);
        CommitRecord commit = CommitRecord.read(source, restore.snapshot());
        return restore.unpackFrom(ObjectRepository.openPart(source, commit, restore.snapshot(), restore.saved()));
    }

    @Override
    public void close() {
        super.close();
        new FileTasks(node).cleanUp(this::disconnect);
    }

    private synchronized void disconnect() throws IOException {
        ObjectStore connected = objects;
        if (connected != null) {
            connected.close();
        }
    }
}
