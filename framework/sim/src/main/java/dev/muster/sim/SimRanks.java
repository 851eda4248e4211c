package dev.muster.sim;

import static java.util.Objects.requireNonNull;

import dev.muster.odls.Exit;
import dev.muster.odls.LocalRanks;
import dev.muster.odls.RankSignal;
import dev.muster.odls.RankSpec;
import dev.muster.odls.RankStreams;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The rank processes of one daemon, which start one after another. */
final class SimRanks implements LocalRanks {
    private static final Exit WELL = new Exit(0, "exited with status 0", "0 MB");
    private static final Exit FAILED = new Exit(1, "exited with status 1", "0 MB");
    private static final Exit TERMINATED = new Exit(143, "was killed by SIGTERM", "0 MB");

    private static final Exit KILLED = new Exit(137, "was killed by SIGKILL", "0 MB");

    private final SimNode node;
    private final RankChecker checker;
    private final Listener listener;
    private final int[] ranks;
    private final int epoch;
    private final SimSession session;

    /** The output of each rank that runs, by local rank. */
    private final @Nullable QuietPipe[] outputs;

    private int started;
    private boolean ending;
    private boolean gone;

    SimRanks(SimNode node, List<RankSpec> specs, Listener listener) {
        this.node = node;
        this.checker = node.world.ranks;
        this.listener = listener;
        ranks = specs.stream().mapToInt(RankSpec::rank).toArray();
        outputs = new QuietPipe[ranks.length];
        epoch = Integer.parseInt(
                specs.getFirst().environment().text("MUSTER_EPOCH").orElseThrow());
        session = requireNonNull(node.session);
        node.afterNs(node.world.model.spawnNs(), this::spawnNext);
    }

    private void spawnNext() {
        if (ending) {
            return;
        }
        int local = started++;
        QuietPipe output = new QuietPipe().readBy(node);
        outputs[local] = output;
        checker.started(ranks[local], epoch, node, () -> node.post(() -> exit(local, KILLED)));
        listener.started(ranks[local], 1000 + local, new RankStreams(null, output, null, new QuietPipe().readBy(node)));
        if (started < ranks.length) {
            node.afterNs(node.world.model.spawnNs(), this::spawnNext);
        }
        session.run(ranks[local], () -> outputs[local] != null, well -> exit(local, well ? WELL : FAILED));
    }

    private void exit(int local, Exit exit) {
        QuietPipe output = outputs[local];
        if (output != null) {
            outputs[local] = null;
            output.end();
            checker.exited(ranks[local]);
            listener.exited(ranks[local], exit);
        }
    }

    @Override
    public void signal(RankSignal signal) {
        checker.signalled(node, ranks[0] + "." + epoch, signal);
    }

    @Override
    public void freeze(int rank) {
        throw new UnsupportedOperationException("no simulated rank calls MPI_Abort");
    }

    @Override
    public void discard(int rank) {
        node.post(() -> exit(Arrays.binarySearch(ranks, rank), KILLED));
    }

    @Override
    public void end(Duration patience, Duration grace) {
        ending = true;
        node.after(Arrays.stream(outputs).allMatch(Objects::isNull) ? Duration.ZERO : patience, () -> {
            if (!gone) {
                gone = true;
                for (int local = 0; local < started; local++) {
                    exit(local, TERMINATED);
                }
                listener.gone();
            }
        });
    }

    @Override
    public Map<Integer, Usage> usage() {
        return Map.of();
    }
}
