package dev.muster.pmi.pmix;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The jobs that have ranks on this node now, whether or not they use PMIx. */
final class LocalJobs {
    private static final Map<String, PmixSession> SESSIONS = new HashMap<>();
    private static final BitSet NODE_RANKS = new BitSet();

    private LocalJobs() {}

    /** Returns a node rank for each of the job's local ranks, which no other job's rank has. */
    static synchronized List<Integer> join(String job, PmixSession session, int localRanks) {
        SESSIONS.put(job, session);
        List<Integer> taken = new ArrayList<>(localRanks);
        for (int free = 0; taken.size() < localRanks; free++) {
            free = NODE_RANKS.nextClearBit(free);
            NODE_RANKS.set(free);
            taken.add(free);
        }
        return List.copyOf(taken);
    }

    static synchronized void leave(String job, PmixSession session, List<Integer> nodeRanks) {
        SESSIONS.remove(job, session);
        for (int nodeRank : nodeRanks) {
            NODE_RANKS.clear(nodeRank);
        }
    }

    /** If the job has ranks here, has libpmix serve it without waiting for one to connect. */
    static synchronized void start(String job) {
        PmixSession session = SESSIONS.get(job);
        if (session != null) {
            session.start();
        }
    }
}
