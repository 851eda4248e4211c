package dev.muster.sim.jobs;

import dev.muster.core.Bytes;
import dev.muster.core.ProcessName;
import dev.muster.core.Refusal;
import dev.muster.sim.cluster.SimNode;
import dev.muster.sim.cluster.Timeline;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.Snapshot;
import dev.muster.sstore.SnapshotId;
import dev.muster.sstore.shared.SnapshotFolder;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A job's snapshot folder in the simulated file system. It keeps only the newest snapshot and those that are held. */
final class SimSnapshotFolder implements SnapshotFolder {
    private final SimJob job;
    private final SimNode head;
    private final Map<Path, String> files;
    private final NavigableMap<SnapshotId, Snapshot> complete = new TreeMap<>();
    private final List<SnapshotId> held = new ArrayList<>();
    private Path workspace;
    private int launches;
    private long busyUntilNs;

    SimSnapshotFolder(SimJob job, SimNode head) {
        this.job = job;
        this.head = head;
        files = job.jobs.files;
        workspace = Path.of("/job-" + job.jobs.all.size(), "launch-0");
    }

    static Path pathOf(Path workspace, SnapshotId id, int rank) {
        return workspace.resolveSibling(id.folderName()).resolve("rank-" + rank);
    }

    private void inTurn(Runnable work) {
        busyUntilNs = Math.max(busyUntilNs, head.nowNs()) + head.cluster.random.nextLong(20 * Timeline.MS);
        head.at(busyUntilNs, work);
    }

    @Override
    public int nextEpoch() {
        return 0;
    }

    @Override
    public void onSpoiled(Consumer<String> listener) {}

    @Override
    public void beginLaunch(Consumer<String> made, Consumer<Refusal> failed) {
        inTurn(() -> {
            workspace = workspace.resolveSibling("launch-" + ++launches);
            if (launches == 1) {
                job.joinQueue();
            }
            made.accept(workspace.toString());
        });
    }

    @Override
    public void commit(
            long number,
            Map<String, List<Bytes>> description,
            List<SavedRank> ranks,
            Consumer<Snapshot> done,
            Consumer<Refusal> failed) {
        inTurn(() -> {
            SnapshotId id = new SnapshotId(
                    ranks.stream().mapToInt(part -> part.name().epoch()).max().orElseThrow(), number);
            List<String> parts = ranks.stream()
                    .map(part -> String.valueOf(takePart(part.name(), number)))
                    .toList();
            job.checker.snapshots.committed(number, parts);
            IntStream.range(0, parts.size()).forEach(rank -> files.put(pathOf(workspace, id, rank), parts.get(rank)));
            for (SnapshotId old : complete.headMap(id).keySet()) {
                if (!held.contains(old)) {
                    IntStream.range(0, parts.size()).forEach(rank -> files.remove(pathOf(workspace, old, rank)));
                }
            }
            Snapshot snapshot = new Snapshot(id, Instant.EPOCH, Instant.EPOCH, description, ranks);
            complete.put(id, snapshot);
            done.accept(snapshot);
        });
    }

    private @Nullable String takePart(ProcessName rank, long number) {
        return files.remove(workspace.resolve(SavedRank.partName(rank, number)));
    }

    @Override
    public void discard(ProcessName rank, long number) {
        inTurn(() -> takePart(rank, number));
    }

    @Override
    public void find(OptionalLong number, Consumer<Found> found, Consumer<Refusal> failed) {
        inTurn(() -> {
            Optional<Snapshot> newest =
                    Optional.ofNullable(complete.lastEntry()).map(Map.Entry::getValue);
            newest.ifPresent(snapshot -> held.add(snapshot.id()));
            found.accept(new Found(newest, List.of()));
        });
    }

    @Override
    public void release(SnapshotId id) {
        inTurn(() -> held.remove(id));
    }

    @Override
    public void close(Runnable closed) {
        inTurn(closed);
    }
}
