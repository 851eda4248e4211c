package dev.muster.sim.jobs;

import dev.muster.compress.Compress;
import dev.muster.core.Node;
import dev.muster.core.ProcessName;
import dev.muster.core.Provides;
import dev.muster.core.Refusal;
import dev.muster.routed.Messenger;
import dev.muster.sim.cluster.SimComponent;
import dev.muster.sim.cluster.SimNode;
import dev.muster.sim.cluster.Timeline;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.Snapshot;
import dev.muster.sstore.SnapshotId;
import dev.muster.sstore.Sstore;
import dev.muster.sstore.Store;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** Moves saves about in the simulated file system, as sstore central does in a shared one. */
@Provides(framework = Sstore.FRAMEWORK, name = "sim", priority = 0, variable = SimComponent.VARIABLE)
public final class SimSstore extends SimComponent implements Sstore {
    @Override
    public Store open(
            Node node, Messenger messenger, Path workspace, Compress compress, Function<String, Compress> unpackers) {
        return new SimStore(
                node.facility(SimNode.class), node.facility(SimJobs.class).files, workspace, new HashSet<>());
    }

    /** {@code live} has the ranks that are prepared and not dropped. */
    private record SimStore(SimNode node, Map<Path, String> files, Path workspace, Set<ProcessName> live)
            implements Store {
        @Override
        public Path saveFolder(ProcessName rank) {
            return workspace.resolve("save-" + rank.rank() + "-" + rank.epoch());
        }

        @Override
        public Path restoreFolder(ProcessName rank) {
            return workspace.resolve("restore-" + rank.rank() + "-" + rank.epoch());
        }

        @Override
        public void prepare(ProcessName rank, Optional<SnapshotId> from, Runnable ready, Consumer<Refusal> failed) {
            live.add(rank);
            later(rank, () -> {
                from.map(id -> files.get(SimSnapshotFolder.pathOf(workspace, id, rank.rank())))
                        .ifPresent(content -> files.put(restoreFolder(rank), content));
                ready.run();
            });
        }

        @Override
        public void store(ProcessName rank, long number, Consumer<SavedRank> stored, Consumer<Refusal> failed) {
            later(rank, () -> {
                files.put(
                        workspace.resolve(SavedRank.partName(rank, number)),
                        String.valueOf(files.remove(saveFolder(rank).resolve(Long.toString(number)))));
                stored.accept(new SavedRank(rank, "sim", "none", Instant.EPOCH, List.of()));
            });
        }

        private void later(ProcessName rank, Runnable work) {
            node.within(50 * Timeline.MS, () -> {
                if (live.contains(rank)) {
                    work.run();
                }
            });
        }

        @Override
        public void drop(ProcessName rank) {
            live.remove(rank);
        }

        @Override
        public void offer(Snapshot snapshot) {}

        @Override
        public void lost(int member) {}

        @Override
        public void close() {
            live.clear();
        }
    }
}
