package dev.muster.snapshots;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.ProcessName;
import dev.muster.files.disk.Disk;
import dev.muster.posix.ThisProcess;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.Snapshot;
import dev.muster.sstore.SnapshotId;
import dev.muster.sstore.shared.SnapshotFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Changes a snapshot folder whose lock is held. A snapshot comes and goes by one rename, and all else lies in work
 * folders, which nothing reads once their run is over. So a kill between any two steps is harmless. It blocks.
 */
final class SnapshotWriter {
    private static final Pattern WORK = Pattern.compile("work-[0-9a-f]{16}");

    private final Path folder;
    private final SnapshotReader reader;
    private volatile int keep;
    private final List<SnapshotId> pinned = new ArrayList<>();
    private final Set<SnapshotId> damaged = new HashSet<>();
    /** Snapshots that are newer than one that the user chose to restart from. */
    private final Set<SnapshotId> rejected = new HashSet<>();
    /** Snapshots of this run whose files changed after they were complete. */
    private final Set<SnapshotId> spoiled = new HashSet<>();

    private volatile Consumer<String> onSpoiled = _ -> {};
    private @Nullable Snapshot unchecked;
    private final List<Path> toDelete = new ArrayList<>();
    private @Nullable Path workspace;
    private @Nullable SnapshotId committed;

    SnapshotWriter(Path folder, int keep) {
        this.folder = folder;
        this.reader = new SnapshotReader(folder);
        this.keep = keep;
    }

    void keepNewest(int count) {
        keep = count;
    }

    void onSpoiled(Consumer<String> listener) {
        onSpoiled = listener;
    }

    private Path newWorkName() {
        return folder.resolve(
                "work-" + HexFormat.of().formatHex(ThisProcess.random(8).toArray()));
    }

    /** Renames a folder that is to be deleted, so that daemons that still know its old name cannot write to it. */
    private void setAside(Path path) {
        Path aside = newWorkName();
        try {
            Disk.rename(path, aside);
            toDelete.add(aside);
        } catch (IOException e) {
            // It only takes up room, and the next sweep or pruning tries again.
        }
    }

    void sweep() throws IOException {
        workspace = null;
        for (Path entry : Disk.entries(folder)) {
            if (WORK.matcher(entry.getFileName().toString()).matches()) {
                setAside(entry);
            }
        }
    }

    /** Deleting is slow, so callers do it after they have answered. */
    void deleteSetAside() {
        try {
            if (!toDelete.isEmpty()) {
                // Else a crash could bring back a snapshot's name without its files.
                Disk.sync(folder);
            }
        } catch (IOException e) {
            return;
        }
        toDelete.removeIf(Disk::remove);
    }

    Path beginLaunch() throws IOException {
        sweep();
        Path fresh = newWorkName();
        try {
            Disk.createFolder(fresh);
        } catch (IOException e) {
            // The leftovers may be what fills the disk.
            deleteSetAside();
            Disk.createFolder(fresh);
        }
        workspace = fresh;
        return fresh;
    }

    private Path part(ProcessName rank, long number) {
        return requireNonNull(workspace, "no launch has begun").resolve(SavedRank.partName(rank, number));
    }

    void discard(ProcessName rank, long number) {
        if (workspace != null) {
            Disk.remove(part(rank, number));
        }
    }

    Snapshot commit(long number, Map<String, List<Bytes>> job, List<SavedRank> ranks) throws IOException {
        Instant now = Instant.ofEpochMilli(System.currentTimeMillis());
        SnapshotId id = new SnapshotId(
                ranks.stream().mapToInt(rank -> rank.name().epoch()).max().orElse(0), number);
        // A node's clock may be ahead of the head's.
        Instant started = ranks.stream().map(SavedRank::started).reduce(now, (a, b) -> a.isBefore(b) ? a : b);
        Snapshot snapshot = new Snapshot(id, started, now, job, ranks);
        Path assembly = newWorkName();
        try {
            Disk.createFolder(assembly);
            for (SavedRank rank : ranks) {
                Disk.rename(part(rank.name(), number), assembly.resolve(rank.folderName()));
            }
            Metadata.write(snapshot, assembly);
            Disk.sync(assembly);
            Disk.rename(assembly, folder.resolve(id.folderName()));
            Disk.sync(folder);
        } catch (IOException e) {
            Disk.remove(assembly);
            ranks.forEach(rank -> discard(rank.name(), number));
            throw e;
        }
        committed = id;
        checkLast();
        unchecked = snapshot;
        prune();
        return snapshot;
    }

    /** A rank that leaves a file open can still write into a snapshot. Such a snapshot must not count as a good one. */
    void checkLast() {
        Snapshot last = unchecked;
        unchecked = null;
        if (last != null) {
            reader.sizeDamage(last).ifPresent(damage -> {
                spoiled.add(last.id());
                onSpoiled.accept("snapshot " + last.id().number() + " has been damaged: " + damage);
            });
        }
    }

    /** Removes old snapshots. It counts back from the last one that this run completed, since newer ones are unchecked. */
    private void prune() {
        if (committed == null) {
            return;
        }
        try {
            int kept = 0;
            int spoiledSeen = 0;
            // A file system may show the user's files under another id.
            Object user = owner(committed);
            for (SnapshotId id : reader.scan().headSet(committed, true).descendingSet()) {
                boolean wanted = kept < keep;
                boolean own = owner(id).equals(user);
                if (spoiled.contains(id)) {
                    wanted &= ++spoiledSeen <= keep;
                } else if (!damaged.contains(id) && !rejected.contains(id) && own) {
                    kept++;
                }
                if (!wanted && !pinned.contains(id) && own) {
                    setAside(folder.resolve(id.folderName()));
                }
            }
        } catch (IOException e) {
            // The new snapshot is complete all the same, and the next pruning tries again.
        }
    }

    SnapshotFolder.Found find(OptionalLong number) throws IOException {
        List<String> passedOver = new ArrayList<>();
        NavigableSet<SnapshotId> ids = reader.scan();
        for (SnapshotId id : ids.descendingSet()) {
            if (number.isPresent() ? id.number() != number.getAsLong() : rejected.contains(id)) {
                continue;
            }
            String name = "snapshot " + id.number() + " of epoch " + id.epoch();
            // A snapshot says which command to run, so one that somebody else has put there is not to be trusted.
            if (!owner(id).equals(ThisProcess.user())) {
                passedOver.add(name + " belongs to another user");
                continue;
            }
            SnapshotReader.Verdict verdict = reader.verify(id);
            if (verdict.damage().isEmpty()) {
                pinned.add(id);
                if (number.isPresent()) {
                    rejected.addAll(ids.tailSet(id, false));
                }
                return new SnapshotFolder.Found(verdict.snapshot(), passedOver);
            }
            passedOver.add(name + " is damaged: " + verdict.damage().get());
            damaged.add(id);
        }
        return new SnapshotFolder.Found(Optional.empty(), passedOver);
    }

    private Object owner(SnapshotId id) throws IOException {
        return Files.getAttribute(folder.resolve(id.folderName()), "unix:uid", NOFOLLOW_LINKS);
    }

    void release(SnapshotId id) {
        pinned.remove(id);
        prune();
    }
}
