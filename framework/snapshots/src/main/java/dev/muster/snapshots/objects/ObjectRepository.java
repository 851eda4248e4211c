package dev.muster.snapshots.objects;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Node;
import dev.muster.core.ProcessName;
import dev.muster.core.Refusal;
import dev.muster.files.disk.Disk;
import dev.muster.snapshots.SnapshotFormat;
import dev.muster.sstore.SavedFile;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.Snapshot;
import dev.muster.sstore.SnapshotCheck;
import dev.muster.sstore.SnapshotId;
import dev.muster.sstore.SnapshotRepository;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Snapshots as objects. Parts stay where their nodes wrote them, and a snapshot comes and goes with its {@link
 * CommitRecord}. So a kill between any two requests leaves only pieces that nothing names, which the next job removes.
 */
final class ObjectRepository implements SnapshotRepository {
    private final Node node;
    private final URI location;
    private final ObjectStore objects;
    private final Deque<String> toDelete = new ArrayDeque<>();
    private @Nullable ObjectLease lease;
    private @Nullable String workspace;
    private boolean sweepWanted;

    ObjectRepository(Node node, URI location, ObjectStore objects) {
        this.node = node;
        this.location = location;
        this.objects = objects;
    }

    @Override
    public Set<SnapshotId> list() throws IOException {
        return objects.list(ObjectKeys.SNAPSHOTS).stream()
                .flatMap(key -> SnapshotId.parse(key.substring(ObjectKeys.SNAPSHOTS.length())).stream())
                .collect(Collectors.toSet());
    }

    @Override
    public SnapshotCheck check(SnapshotId id) throws IOException {
        Snapshot snapshot = null;
        try {
            CommitRecord commit = CommitRecord.read(objects, id);
            snapshot = metadata(id, commit);
            for (SavedRank rank : snapshot.ranks()) {
                Pieces.PieceInput part = openPart(objects, commit, id, rank);
                try {
                    SnapshotFormat.verify(rank, part);
                } catch (IOException e) {
                    throw part.blame(e);
                }
            }
            return SnapshotCheck.good(snapshot);
        } catch (ObjectDamage e) {
            return SnapshotCheck.damaged(Optional.ofNullable(snapshot), Disk.describe(e));
        }
    }

    static Pieces.PieceInput openPart(ObjectStore objects, CommitRecord commit, SnapshotId id, SavedRank rank) {
        return new Pieces.PieceInput(
                objects, ObjectKeys.part(commit.workspace(), rank.name(), id.number()), sizeOf(rank));
    }

    private static long sizeOf(SavedRank rank) {
        return rank.files().stream().mapToLong(SavedFile::storedSize).sum();
    }

    private Snapshot metadata(SnapshotId id, CommitRecord commit) throws IOException {
        Pieces.PieceInput stored =
                new Pieces.PieceInput(objects, ObjectKeys.metadata(commit.workspace(), id), commit.size());
        try {
            byte[] json = stored.readAllBytes();
            return SnapshotFormat.read(
                    id, "the metadata of " + id.folderName(), () -> new ByteArrayInputStream(json), commit.checksum());
        } catch (IOException e) {
            throw stored.blame(e);
        }
    }

    @Override
    public void lock() throws IOException {
        lease = new ObjectLease(node, location, objects);
    }

    private void requireLock() throws IOException {
        requireNonNull(lease, "the repository is not locked").requireHeld();
    }

    private String workspace() {
        return requireNonNull(workspace, "no launch has begun");
    }

    @Override
    public String beginLaunch() throws IOException {
        requireLock();
        workspace = "work-" + HexFormat.of().toHexDigits(UUID.randomUUID().getLeastSignificantBits());
        sweepWanted = true;
        return workspace;
    }

    @Override
    public void commit(Snapshot snapshot) throws IOException {
        SnapshotId id = snapshot.id();
        String taken = id.folderName() + " is already there";
        // Its metadata could have the very keys that are written next.
        if (objects.get(ObjectKeys.commit(id)).isPresent()) {
            throw new IOException(taken);
        }
        ByteArrayOutputStream json = new ByteArrayOutputStream();
        int checksum = SnapshotFormat.write(snapshot, json);
        try (Pieces.PieceOutput out = new Pieces.PieceOutput(objects, ObjectKeys.metadata(workspace(), id))) {
            json.writeTo(out);
            out.finish();
        }
        requireLock();
        if (!Pieces.create(
                objects, ObjectKeys.commit(id), new CommitRecord(workspace(), json.size(), checksum).toBytes())) {
            throw new IOException(taken);
        }
    }

    @Override
    public void discard(ProcessName rank, long number) throws IOException {
        if (workspace != null) {
            for (String key : objects.list(ObjectKeys.part(workspace, rank, number))) {
                objects.delete(key);
            }
        }
    }

    @Override
    public void prune(List<SnapshotId> expired, Set<SnapshotId> inUse) throws IOException {
        for (SnapshotId id : expired) {
            List<String> pieces = piecesOf(id);
            requireLock();
            objects.delete(ObjectKeys.commit(id));
            toDelete.addAll(pieces);
        }
    }

    private List<String> piecesOf(SnapshotId id) throws IOException {
        List<String> keys = new ArrayList<>();
        try {
            CommitRecord commit = CommitRecord.read(objects, id);
            for (SavedRank rank : metadata(id, commit).ranks()) {
                keys.addAll(Pieces.keys(ObjectKeys.part(commit.workspace(), rank.name(), id.number()), sizeOf(rank)));
            }
            keys.addAll(Pieces.keys(ObjectKeys.metadata(commit.workspace(), id), commit.size()));
        } catch (ObjectDamage | Refusal e) {
            // Its metadata is damaged or of a newer format, and the last sweep finds its pieces.
        }
        return keys;
    }

    @Override
    public boolean keepsFinishRecord() {
        return true;
    }

    @Override
    public Optional<byte[]> readFinishRecord() throws IOException {
        return objects.get(ObjectKeys.FINISHED);
    }

    @Override
    public void writeFinishRecord(byte[] record) throws IOException {
        requireLock();
        objects.put(ObjectKeys.FINISHED, record);
    }

    @Override
    public void removeFinishRecord() throws IOException {
        if (readFinishRecord().isPresent()) {
            requireLock();
            objects.delete(ObjectKeys.FINISHED);
        }
    }

    @Override
    public void tidy() throws IOException {
        if (sweepWanted) {
            sweepWanted = false;
            sweep();
        }
        while (!toDelete.isEmpty()) {
            objects.delete(toDelete.remove());
        }
    }

    /** Finds the pieces of earlier launches that belong to no snapshot. Other objects are left alone. */
    private void sweep() throws IOException {
        List<String> keys = objects.list(ObjectKeys.DATA);
        // After the listing, so that it holds nothing of a job that has taken over.
        requireLock();
        Set<String> named = new HashSet<>();
        for (SnapshotId id : list()) {
            try {
                named.add(CommitRecord.read(objects, id).workspace() + "/" + id.number());
            } catch (ObjectDamage e) {
                // Somebody may yet mend it, so its number is spared in every workspace.
                named.add(Long.toString(id.number()));
            }
        }
        for (String key : keys) {
            Matcher piece = ObjectKeys.PIECE.matcher(key);
            if (piece.matches()
                    && !piece.group(1).equals(workspace)
                    && !named.contains(piece.group(1) + "/" + piece.group(2))
                    && !named.contains(piece.group(2))) {
                toDelete.add(key);
            }
        }
    }

    @Override
    public void close() throws IOException {
        try (objects;
                Closeable _ = lease == null ? null : lease::release) {
            sweepWanted = workspace != null;
            workspace = null;
            tidy();
        }
    }
}
