package dev.muster.errmgr.restart;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.errmgr.Failure;
import dev.muster.errmgr.JobControl;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Keeps the record of each rank of one job that has failed. */
final class Restarts implements Consumer<Failure> {
    private static final int USUAL_RESTARTS = 3;
    private static final long FIRST_WAIT_NS = 500_000_000;

    private static final class RankRestarts {
        int restarts;
        int restartsHere;
        String host = "";
        long startedNs;
        long waitNs;
    }

    private final Node node;
    private final JobControl job;
    private final Map<Integer, RankRestarts> histories = new HashMap<>();

    Restarts(Node node, JobControl job) {
        this.node = node;
        this.job = job;
    }

    @Override
    public void accept(Failure failure) {
        Failure.Kind kind = failure.kind();
        boolean hopeless = kind == Failure.Kind.OTHER
                || kind == Failure.Kind.RANK_ABORTED
                || kind == Failure.Kind.RANK_NOT_STARTED;
        Ranges ranks = job.ranksOf(failure);
        long waitNs = 0;
        boolean elsewhere = false;
        for (int rank : ranks.toArray()) {
            RankRestarts history = record(rank, failure.host());
            hopeless |= history.restarts > job.maxRestarts().orElse(USUAL_RESTARTS);
            elsewhere |= history.restartsHere > node.get(RestartErrmgr.IN_PLACE);
            waitNs = Math.max(waitNs, history.waitNs);
        }
        if (hopeless) {
            job.abort();
            return;
        }
        boolean move = elsewhere;
        node.loop().after(Duration.ofNanos(waitNs), () -> {
            for (int rank : ranks.toArray()) {
                requireNonNull(histories.get(rank)).startedNs = node.loop().nowNs();
            }
            job.restart(ranks, move);
        });
    }

    private RankRestarts record(int rank, String host) {
        RankRestarts history = histories.computeIfAbsent(rank, _ -> new RankRestarts());
        boolean quick = history.restarts > 0
                && node.loop().nowNs() - history.startedNs
                        < node.get(RestartErrmgr.QUICK).toNanos();
        history.waitNs = quick
                ? Math.min(
                        Math.max(FIRST_WAIT_NS, 2 * history.waitNs),
                        node.get(RestartErrmgr.LONGEST_WAIT).toNanos())
                : 0;
        history.restarts++;
        history.restartsHere = host.equals(history.host) ? history.restartsHere + 1 : 1;
        history.host = host;
        return history;
    }
}
