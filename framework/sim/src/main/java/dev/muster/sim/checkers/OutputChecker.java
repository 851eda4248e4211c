package dev.muster.sim.checkers;

import dev.muster.core.Bytes;
import dev.muster.sim.cluster.SimNode;
import dev.muster.sim.cluster.SimPipe;
import dev.muster.sim.cluster.Violation;
import dev.muster.sim.scenario.StreamContent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Each byte that a job's ranks write reaches the sink once and in order, and no more is in flight than the window. */
public final class OutputChecker {
    /** A daemon's largest window, and the one read by which it may overdraw its credit. */
    private static final long MOST_IN_FLIGHT = (2 << 20) + SimPipe.CAPACITY + 4096;

    /** The standard output of one process. */
    public static final class Stream {
        private final RankChecker group;
        private final RankRun run;
        private final SimPipe pipe;
        private final List<Stream> sameWindow;
        private final long offset;
        private long written;
        private long arrived;
        private long sunk;

        private Stream(RankChecker group, RankRun run, SimPipe pipe, List<Stream> sameWindow, long offset) {
            this.group = group;
            this.run = run;
            this.pipe = pipe;
            this.sameWindow = sameWindow;
            this.offset = offset;
        }

        public void write(int length) {
            pipe.write(StreamContent.at(offset + written, length));
            written += length;
        }
    }

    private final Map<Integer, List<Stream>> streamsByRank = new TreeMap<>();
    private final Map<Object, List<Stream>> streamsByLaunch = new HashMap<>();
    private int opened;

    /** {@code launch} stands for the ranks that one daemon has started together, which share a window. */
    public Stream open(RankChecker group, RankRun run, SimPipe pipe, Object launch) {
        List<Stream> sameWindow = streamsByLaunch.computeIfAbsent(launch, _ -> new ArrayList<>());
        Stream stream = new Stream(group, run, pipe, sameWindow, 61L * StreamContent.LINE_BYTES * ++opened);
        sameWindow.add(stream);
        streamsByRank.computeIfAbsent(run.rank, _ -> new ArrayList<>()).add(stream);
        return stream;
    }

    /** The sink has been given the data. Returns what it calls when it has written them. */
    public Runnable arrived(int rank, Bytes data) {
        List<Stream> streams = streamsByRank.getOrDefault(rank, List.of());
        Stream stream = streams.stream()
                .filter(it ->
                        it.arrived + data.length() <= it.written && StreamContent.matches(it.offset + it.arrived, data))
                .findFirst()
                .orElseThrow(() -> new Violation("output of rank " + rank + " arrived changed, twice or out of order"));
        if (streams.stream()
                .anyMatch(it -> it.group.equals(stream.group) && it.run.epoch > stream.run.epoch && it.arrived > 0)) {
            throw stream.run.violation("had output arrive after that of a later epoch");
        }
        stream.arrived += data.length();
        long inFlight = stream.sameWindow.stream()
                .mapToLong(it -> it.written - it.pipe.unread() - it.sunk)
                .sum();
        if (inFlight > MOST_IN_FLIGHT) {
            throw stream.run.violation("had " + inFlight + " bytes of output in flight, which is more than the window");
        }
        return () -> stream.sunk += data.length();
    }

    /** Output may be missing only if its daemon may have been lost, and then the job may not pass it off as whole. */
    void requireAllWritten(boolean endedWell, Predicate<SimNode> mayBeLost) {
        for (List<Stream> streams : streamsByRank.values()) {
            for (Stream stream : streams) {
                boolean counts = endedWell
                        && stream.group.isCurrent
                        && stream.group.newest(stream.run.rank).orElseThrow().equals(stream.run);
                if (stream.sunk < stream.written && (counts || !mayBeLost.test(stream.run.daemon))) {
                    throw stream.run.violation("lost " + (stream.written - stream.sunk) + " bytes of output");
                }
            }
        }
    }
}
