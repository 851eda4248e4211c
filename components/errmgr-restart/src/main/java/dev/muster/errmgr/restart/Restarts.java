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

    private static final class Past {
        int restarts;
        int restartsHere;
        String host = "";
        long startedNs;
        long waitNs;
    }

    private final Node node;
    private final JobControl job;
    private final Map<Integer, Past> pasts = new HashMap<>();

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
            Past past = record(rank, failure.host());
            hopeless |= past.restarts > job.maxRestarts().orElse(USUAL_RESTARTS);
            elsewhere |= past.restartsHere > node.get(RestartErrmgr.IN_PLACE);
            waitNs = Math.max(waitNs, past.waitNs);
        }
        if (hopeless) {
            job.abort();
            return;
        }
        boolean move = elsewhere;
        node.loop().after(Duration.ofNanos(waitNs), () -> {
            for (int rank : ranks.toArray()) {
                requireNonNull(pasts.get(rank)).startedNs = node.loop().nowNs();
            }
            job.restart(ranks, move);
        });
    }

    private Past record(int rank, String host) {
        Past past = pasts.computeIfAbsent(rank, _ -> new Past());
        boolean quick = past.restarts > 0
                && node.loop().nowNs() - past.startedNs
                        < node.get(RestartErrmgr.QUICK).toNanos();
        past.waitNs = quick
                ? Math.min(
                        Math.max(FIRST_WAIT_NS, 2 * past.waitNs),
                        node.get(RestartErrmgr.LONGEST_WAIT).toNanos())
                : 0;
        past.restarts++;
        past.restartsHere = host.equals(past.host) ? past.restartsHere + 1 : 1;
        past.host = host;
        return past;
    }
}
