package dev.muster.sim.jobs;

import dev.muster.odls.LocalRanks;
import dev.muster.odls.RankSignal;
import dev.muster.odls.RankSpec;
import dev.muster.sim.checkers.RankRun;
import dev.muster.sim.cluster.SimNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The rank processes of one launch on one daemon, which start one after another. */
final class SimRanks implements LocalRanks {
    final SimNode node;
    final RankGroup group;
    final SimSession session;
    final Listener listener;

    private final List<SimRank> started = new ArrayList<>();
    private final Map<RankSignal, Integer> signals = new EnumMap<>(RankSignal.class);
    private boolean ending;
    private boolean gone;

    SimRanks(SimNode node, List<RankSpec> specs, Listener listener) {
        this.node = node;
        this.listener = listener;
        group = RankGroup.of(node, specs.getFirst().command());
        session = node.facility(SimSession.class);
        session.follow(group);
        // Only what the ranks need is kept, since a million environments would fill the heap.
        spawnLater(specs.stream().map(spec -> new SimRank(this, spec)).toList());
    }

    private void spawnLater(List<SimRank> ranks) {
        node.afterNs(node.cluster.model.spawnNs(), () -> {
            if (!ending) {
                started.add(ranks.get(started.size()));
                if (started.size() < ranks.size()) {
                    spawnLater(ranks);
                }
                started.getLast().start();
            }
        });
    }

    @Override
    public void signal(RankSignal signal) {
        group.job().checker.signalled(node, signal, signals.merge(signal, 1, Integer::sum));
    }

    @Override
    public void freeze(int rank) {
        throw new UnsupportedOperationException("no simulated rank calls MPI_Abort");
    }

    @Override
    public void discard(int rank) {
        node.post(() -> started.stream().filter(it -> it.run.rank == rank).forEach(it -> it.exit(RankRun.State.ENDED)));
    }

    @Override
    public void end(Duration patience, Duration grace) {
        ending = true;
        node.after(started.stream().anyMatch(it -> it.run.isRunning()) ? patience : Duration.ZERO, () -> {
            if (!gone) {
                gone = true;
                started.forEach(it -> it.exit(RankRun.State.ENDED));
                listener.gone();
            }
        });
    }

    @Override
    public Map<Integer, Usage> usage() {
        return Map.of();
    }
}
