package dev.muster.pmi.pmix.server;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The jobs that have ranks on this node now, whether or not they use PMIx. */
public final class LocalJobs {
    private static final Map<String, Runnable> STARTERS = new HashMap<>();
    private static final BitSet NODE_RANKS = new BitSet();

    private LocalJobs() {}

    /** Returns a node rank for each of the job's local ranks, which no other job's rank has. */
    public static synchronized List<Integer> join(String job, Runnable starter, int localRanks) {
        STARTERS.put(job, starter);
        List<Integer> taken = new ArrayList<>(localRanks);
        for (int free = 0; taken.size() < localRanks; free++) {
            free = NODE_RANKS.nextClearBit(free);
            NODE_RANKS.set(free);
            taken.add(free);
        }
        return List.copyOf(taken);
    }

    public static synchronized void leave(String job, Runnable starter, List<Integer> nodeRanks) {
        STARTERS.remove(job, starter);
        for (int nodeRank : nodeRanks) {
            NODE_RANKS.clear(nodeRank);
        }
    }

    /** If the job has ranks here, has libpmix serve it without waiting for one to connect. */
    public static synchronized void start(String job) {
        Runnable starter = STARTERS.get(job);
        if (starter != null) {
            starter.run();
        }
    }
}
