package dev.muster.sstore.stage;

import dev.muster.compress.Compress;
import dev.muster.core.Node;
import dev.muster.core.ProcessName;
import dev.muster.core.Refusal;
import dev.muster.core.Scratch;
import dev.muster.routed.Messenger;
import dev.muster.snapshots.Disk;
import dev.muster.snapshots.Errands;
import dev.muster.snapshots.FolderStore;
import dev.muster.snapshots.Packer;
import dev.muster.snapshots.PartReader;
import dev.muster.sstore.SavedFile;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.SnapshotId;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Packs and unpacks on the rank's node, so that only stored bytes travel. */
final class StageStore extends FolderStore {
    private final Path root;
    private final Courier courier;
    private final Depot depot;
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
        this.courier = new Courier(node.loop(), messenger);
        this.depot = new Depot(node.loop(), messenger, workspace, (id, rank) -> {
            SavedRank saved = offers.find(id, rank).orElseThrow();
            return new PartReader(storedFolder(id, saved), saved.files());
        });
        messenger.listen(Line.TO_DAEMON, (_, message) -> courier.received(message));
        messenger.listen(Line.TO_HEAD, depot::received);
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
    protected void keep(Taken taken, Consumer<List<SavedFile>> kept, Consumer<String> failed) {
        if (compress.name().equals(Compress.NONE)) {
            courier.send(
                    taken.rank(),
                    taken.number(),
                    taken.folder(),
                    taken.files(),
                    checksums -> kept.accept(withChecksums(taken.files(), checksums)),
                    failed);
            return;
        }
        Path packed = taken.folder().resolveSibling("packed");
        Consumer<String> giveUp = cleaningUp(taken.errands(), packed, failed);
        taken.errands()
                .run(
                        () -> {
                            Disk.createFolder(packed);
                            List<SavedFile> files = new Packer(taken.errands())
                                    .pack(node, compress, taken.folder(), taken.files(), packed, false);
                            Disk.remove(taken.folder());
                            return files;
                        },
                        files -> courier.send(
                                taken.rank(),
                                taken.number(),
                                packed,
                                files,
                                checking(
                                        files,
                                        () -> cleaningUp(taken.errands(), packed, kept)
                                                .accept(files),
                                        giveUp),
                                giveUp),
                        giveUp);
    }

    @Override
    protected void fetch(Wanted wanted, Runnable fetched, Consumer<String> failed) {
        List<SavedFile> files = wanted.saved().files();
        if (wanted.saved().compress().equals(Compress.NONE)) {
            courier.fetch(wanted, wanted.to(), checking(files, fetched, failed), failed);
            return;
        }
        Path packed = wanted.to().resolveSibling("fetched");
        Consumer<String> giveUp = cleaningUp(wanted.errands(), packed, failed);
        Runnable unpack = () -> wanted.errands()
                .run(
                        () -> new Packer(wanted.errands()).unpack(wanted.compress(), packed, files, wanted.to()),
                        cleaningUp(wanted.errands(), packed, _ -> fetched.run()),
                        giveUp);
        courier.fetch(wanted, packed, checking(files, unpack, giveUp), giveUp);
    }

    private static <T> Consumer<T> cleaningUp(Errands errands, Path folder, Consumer<T> then) {
        return result -> {
            errands.always(() -> Disk.remove(folder));
            then.accept(result);
        };
    }

    /** Compares the checksums of what has travelled with those on record. */
    private static Consumer<List<Integer>> checking(List<SavedFile> files, Runnable matched, Consumer<String> failed) {
        return checksums -> {
            for (int i = 0; i < files.size(); i++) {
                if (files.get(i).storedChecksum() != checksums.get(i)) {
                    failed.accept("'" + files.get(i).path() + "' does not match its checksum");
                    return;
                }
            }
            matched.run();
        };
    }

    private static List<SavedFile> withChecksums(List<SavedFile> files, List<Integer> checksums) {
        List<SavedFile> checked = new ArrayList<>();
        for (SavedFile file : files) {
            int checksum = checksums.get(checked.size());
            checked.add(new SavedFile(file.path(), file.kind(), file.size(), checksum, file.size(), checksum));
        }
        return checked;
    }

    @Override
    public void drop(ProcessName rank) {
        courier.drop(rank);
        super.drop(rank);
    }

    @Override
    public void lost(int member) {
        depot.lost(member);
    }

    @Override
    public void close() {
        depot.close();
        super.close();
    }
}
