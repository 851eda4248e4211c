package dev.muster.snapshots;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.ProcessName;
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
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Changes a snapshot folder whose lock is held. A snapshot comes and goes by one rename, and all else lies in work
 * folders, which nothing reads once their run is over. So a kill between any two steps is harmless. It blocks.
 */
final class Archive {
    private static final Pattern WORK = Pattern.compile("work-[0-9a-f]{16}");

    private final Path folder;
    private final Shelf shelf;
    private volatile int keep;
    private final List<SnapshotId> pinned = new ArrayList<>();
    private final Set<SnapshotId> damaged = new HashSet<>();
    private final List<Path> rubbish = new ArrayList<>();
    private @Nullable Path workspace;
    private @Nullable SnapshotId committed;

    Archive(Path folder, int keep) {
        this.folder = folder;
        this.shelf = new Shelf(folder);
        this.keep = keep;
    }

    void keepNewest(int count) {
        keep = count;
    }

    private Path newWorkName() {
        return folder.resolve(
                "work-" + HexFormat.of().formatHex(ThisProcess.random(8).toArray()));
    }

    /** Under its new name, a folder is out of reach of the daemons that still know the old one. */
    private void setAside(Path path) {
        Path aside = newWorkName();
        try {
            Disk.rename(path, aside);
            rubbish.add(aside);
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

    /** The slow part of removing, for which nobody need wait. */
    void removeRubbish() {
        try {
            if (!rubbish.isEmpty()) {
                // Else a crash could bring back a snapshot's name without its files.
                Disk.sync(folder);
            }
        } catch (IOException e) {
            return;
        }
        rubbish.removeIf(Disk::remove);
    }

    Path beginLaunch() throws IOException {
        sweep();
        Path fresh = newWorkName();
        try {
            Disk.createFolder(fresh);
        } catch (IOException e) {
            // The leftovers may be what fills the disk.
            removeRubbish();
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
        prune();
        return snapshot;
    }

    /** Counts from the snapshot that this run has last seen complete, so that nothing goes on an unchecked one's word. */
    private void prune() {
        if (committed == null) {
            return;
        }
        try {
            int kept = 0;
            for (SnapshotId id : shelf.scan().headSet(committed, true).descendingSet()) {
                if (kept < keep) {
                    kept += damaged.contains(id) ? 0 : 1;
                } else if (!pinned.contains(id)) {
                    setAside(folder.resolve(id.folderName()));
                }
            }
        } catch (IOException e) {
            // The new snapshot is complete all the same, and the next pruning tries again.
        }
    }

    SnapshotFolder.Found find(OptionalLong number) throws IOException {
        List<String> passedOver = new ArrayList<>();
        for (SnapshotId id : shelf.scan().descendingSet()) {
            if (number.orElse(id.number()) != id.number()) {
                continue;
            }
            String name = "snapshot " + id.number() + " of epoch " + id.epoch();
            // A snapshot says which command to run, so one that somebody else has put there is not to be trusted.
            if (!Files.getAttribute(folder.resolve(id.folderName()), "unix:uid", NOFOLLOW_LINKS)
                    .equals(ThisProcess.user())) {
                passedOver.add(name + " belongs to another user");
                damaged.add(id);
                continue;
            }
            Shelf.Verdict verdict = shelf.verify(id);
            if (verdict.damage().isEmpty()) {
                pinned.add(id);
                return new SnapshotFolder.Found(verdict.snapshot(), passedOver);
            }
            passedOver.add(name + " is damaged: " + verdict.damage().get());
            damaged.add(id);
        }
        return new SnapshotFolder.Found(Optional.empty(), passedOver);
    }

    void release(SnapshotId id) {
        pinned.remove(id);
        prune();
    }
}
