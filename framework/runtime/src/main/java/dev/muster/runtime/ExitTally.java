package dev.muster.runtime;

import dev.muster.core.Loop;
import dev.muster.core.WireWriter;
import dev.muster.routed.shared.Router;
import java.time.Duration;

/** Tells the head how many of a node's ranks have exited, in few messages. */
final class ExitTally {
    private static final Duration GATHER = Duration.ofMillis(50);

    private final Loop loop;
    private final Router router;
    private int running;
    private int untold;
    private int earliestRank;
    private int fewestArrivals = Integer.MAX_VALUE;
    private Loop.Timer due = Loop.Timer.NONE;

    ExitTally(Loop loop, Router router, int ranks) {
        this.loop = loop;
        this.router = router;
        this.running = ranks;
    }

    void add(LocalRank rank) {
        if (rank.state == RankState.EXITED && rank.arrivals < fewestArrivals) {
            earliestRank = rank.rank;
            fewestArrivals = rank.arrivals;
        }
        untold++;
        if (--running == 0) {
            tell();
        } else if (untold == 1) {
            due = loop.after(GATHER, this::tell);
        }
    }

    /** Also names the rank that exited well after the fewest fences, which others may be waiting for. */
    private void tell() {
        due.cancel();
        router.tellHead(
                Tags.RANK_EXITED,
                new WireWriter().number(untold).number(earliestRank).number(fewestArrivals));
        untold = 0;
    }
}
