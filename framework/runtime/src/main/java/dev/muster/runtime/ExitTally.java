package dev.muster.runtime;

import dev.muster.core.Loop;
import dev.muster.core.Ranges;
import dev.muster.core.WireWriter;
import java.time.Duration;
import java.util.Set;
import java.util.TreeSet;

/** Tells the head which of a node's ranks have exited, in few messages. */
final class ExitTally {
    private static final Duration GATHER = Duration.ofMillis(50);

    private final Loop loop;
    private final Channel channel;
    private int running;
    /** In order, which spares a short job the loading and running of a sort. */
    private final Set<Integer> untold = new TreeSet<>();

    private int earliestRank;
    private int fewestArrivals = Integer.MAX_VALUE;
    private Loop.Timer due = Loop.Timer.NONE;

    ExitTally(Loop loop, Channel channel, int ranks) {
        this.loop = loop;
        this.channel = channel;
        this.running = ranks;
    }

    void add(LocalRank rank) {
        if (rank.state == RankState.EXITED && rank.arrivals < fewestArrivals) {
            earliestRank = rank.rank;
            fewestArrivals = rank.arrivals;
        }
        untold.add(rank.rank);
        if (--running == 0) {
            tell();
        } else if (untold.size() == 1) {
            due = loop.after(GATHER, this::tell);
        }
    }

    /** Also names the rank that exited well after the fewest fences, which others may be waiting for. */
    private void tell() {
        due.cancel();
        WireWriter message = new WireWriter();
        Ranges.of(untold).write(message);
        channel.tellHead(Tags.RANK_EXITED, message.number(earliestRank).number(fewestArrivals));
        untold.clear();
    }
}
