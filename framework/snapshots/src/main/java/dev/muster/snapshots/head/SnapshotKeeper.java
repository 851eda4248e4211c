package dev.muster.snapshots.head;

import dev.muster.core.Bytes;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.Snapshot;
import dev.muster.sstore.SnapshotCheck;
import dev.muster.sstore.SnapshotId;
import dev.muster.sstore.SnapshotRepository;
import dev.muster.sstore.shared.SnapshotFolder;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The rules for any repository: what a snapshot is called, which one a restart takes, and which have expired. It blocks. */
public final class SnapshotKeeper {
    private final SnapshotRepository repository;
    private final Consumer<IOException> pruningFailed;
    private final List<SnapshotId> pinned = new ArrayList<>();
    private final Set<SnapshotId> damaged = new HashSet<>();
    /** Snapshots that are newer than one that the user chose to restart from. */
    private final Set<SnapshotId> rejected = new HashSet<>();
    /** Snapshots of this run whose files changed after they were complete. */
    private final Set<SnapshotId> spoiled = new HashSet<>();

    /** The count is among the parameters, which a restart reads from a snapshot. */
    volatile int keep = Integer.MAX_VALUE;

    volatile Consumer<String> onSpoiled = _ -> {};
    private @Nullable Snapshot unchecked;
    private @Nullable SnapshotId committed;

    /** The repository must be locked. */
    SnapshotKeeper(SnapshotRepository repository, Consumer<IOException> pruningFailed) {
        this.repository = repository;
        this.pruningFailed = pruningFailed;
    }

    /** Reads every snapshot, the oldest first. It needs no lock. */
    public static Map<SnapshotId, SnapshotCheck> checkAll(SnapshotRepository repository) throws IOException {
        Map<SnapshotId, SnapshotCheck> checks = new TreeMap<>();
        for (SnapshotId id : new TreeSet<>(repository.list())) {
            SnapshotCheck check = repository.check(id);
            // A running job may have removed it meanwhile, which is no damage.
            if (check.damage().isEmpty() || repository.list().contains(id)) {
                checks.put(id, check);
            }
        }
        return checks;
    }

    Snapshot commit(long number, Map<String, List<Bytes>> job, List<SavedRank> ranks) throws IOException {
        Instant now = Instant.ofEpochMilli(System.currentTimeMillis());
        SnapshotId id = new SnapshotId(
                ranks.stream().mapToInt(rank -> rank.name().epoch()).max().orElse(0), number);
        // A node's clock may be ahead of the head's.
        Instant started = ranks.stream().map(SavedRank::started).reduce(now, (a, b) -> a.isBefore(b) ? a : b);
        Snapshot snapshot = new Snapshot(id, started, now, job, ranks);
        repository.commit(snapshot);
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
            repository.lateDamage(last).ifPresent(damage -> {
                spoiled.add(last.id());
                onSpoiled.accept("snapshot " + last.id().number() + " has been damaged: " + damage);
            });
        }
    }

    /** It counts back from the last snapshot that this run completed, since newer ones are unchecked. */
    private void prune() {
        if (committed == null) {
            return;
        }
        try {
            int kept = 0;
            int spoiledSeen = 0;
            List<SnapshotId> expired = new ArrayList<>();
            for (SnapshotId id :
                    new TreeSet<>(repository.list()).headSet(committed, true).descendingSet()) {
                boolean wanted = kept < keep;
                boolean own = repository.isOwn(id);
                if (spoiled.contains(id)) {
                    wanted &= ++spoiledSeen <= keep;
                } else if (!damaged.contains(id) && !rejected.contains(id) && own) {
                    kept++;
                }
                if (!wanted && !pinned.contains(id) && own) {
                    expired.add(id);
                }
            }
            repository.prune(expired, Set.copyOf(pinned));
        } catch (IOException e) {
            // The new snapshot is complete all the same, and the next pruning tries again.
            pruningFailed.accept(e);
        }
    }

    SnapshotFolder.Found find(OptionalLong number) throws IOException {
        List<String> passedOver = new ArrayList<>();
        NavigableSet<SnapshotId> ids = new TreeSet<>(repository.list());
        for (SnapshotId id : repository.candidates(List.copyOf(ids.descendingSet()))) {
            if (number.isPresent() ? id.number() != number.getAsLong() : rejected.contains(id)) {
                continue;
            }
            String name = "snapshot " + id.number() + " of epoch " + id.epoch();
            if (!repository.isOwn(id)) {
                passedOver.add(name + " belongs to another user");
                continue;
            }
            SnapshotCheck check = repository.check(id);
            if (check.damage().isEmpty()) {
                pinned.add(id);
                if (number.isPresent()) {
                    rejected.addAll(ids.tailSet(id, false));
                }
                return new SnapshotFolder.Found(check.snapshot(), passedOver);
            }
            passedOver.add(name + " is damaged: " + check.damage().get());
            damaged.add(id);
        }
        return new SnapshotFolder.Found(Optional.empty(), passedOver);
    }

    void release(SnapshotId id) {
        pinned.remove(id);
        prune();
    }
}
