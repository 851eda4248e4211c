package dev.muster.server.top;

import dev.muster.runtime.counters.NodeCounters;
import dev.muster.runtime.counters.RankCounters;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Turns the counters of one job's ranks into rates, by comparing each answer with the one before. */
public final class LoadMeter {
    private static final RankCounters AT_START = new RankCounters(0, 0, "", 0, 0, 0, 0, 0);

    /** By launch and rank, since a rank that is restarted counts from zero. */
    private Map<Long, RankCounters> earlier = Map.of();

    /** Returns each rank as the newest launch that has it shows it. */
    public List<RankLoad> measure(List<NodeCounters> nodes) {
        List<NodeCounters> oldestFirst = new ArrayList<>(nodes);
        oldestFirst.sort(Comparator.comparingInt(NodeCounters::launch));
        Map<Long, RankCounters> latest = new HashMap<>();
        Map<Long, RankLoad> loads = new TreeMap<>();
        for (NodeCounters node : oldestFirst) {
            for (RankCounters now : node.ranks()) {
                long key = pair(node.launch(), now.rank());
                latest.put(key, now);
                loads.put(pair(node.jobNumber(), now.rank()), between(node, earlier.getOrDefault(key, AT_START), now));
            }
            String state = node.lost() ? RankLoad.LOST : RankLoad.SILENT;
            for (int rank : node.unanswered().toArray()) {
                // When it answers again, its rates are those since its last answer, not since its start.
                long key = pair(node.launch(), rank);
                latest.put(key, earlier.getOrDefault(key, AT_START));
                loads.put(
                        pair(node.jobNumber(), rank),
                        new RankLoad(node.jobNumber(), rank, node.host(), 0, state, 0, 0, 0, 0));
            }
        }
        earlier = latest;
        return List.copyOf(loads.values());
    }

    private static RankLoad between(NodeCounters node, RankCounters before, RankCounters now) {
        double ms = Math.max(1, now.ageMs() - before.ageMs());
        return new RankLoad(
                node.jobNumber(),
                now.rank(),
                node.host(),
                now.pid(),
                now.state(),
                // The time of a child that has exited may have dropped out of the sum.
                100 * Math.max(0, now.cpuMs() - before.cpuMs()) / ms,
                now.residentKb() * 1024,
                1000 * (now.outputBytes() - before.outputBytes()) / ms,
                now.quietMs() / 1000.0);
    }

    private static long pair(int high, int low) {
        return (long) high << Integer.SIZE | low;
    }
}
