package dev.muster.hook.shared;

import dev.muster.core.Bytes;
import dev.muster.hook.HookedRank;
import java.util.List;
import java.util.Map;

/**
 * One node's part in settling something among the nodes of a launch, before its ranks start. The first node is the one with
 * the launch's lowest rank. The methods are steps: they run one at a time and off the loop, and one that throws ends the job.
 */
public interface Agreement {
    /** Runs on the first node. The result goes to all others. */
    Bytes propose() throws Exception;

    /** Runs on each other node. Keep the result short, since the first node gets them all. */
    Bytes answer(Bytes proposal) throws Exception;

    /** Runs on the first node, with the answers by host. A node that is lost meanwhile gives none. */
    Bytes decide(Map<String, Bytes> answers) throws Exception;

    /** Runs on every node with the ranks that start there, before the same hook's steps for each rank. */
    void apply(Bytes decision, List<HookedRank> ranks) throws Exception;

    /** Runs in place of {@link #apply} if the first node is lost before its decision. The ranks then start, unless it throws. */
    void firstNodeLost(List<HookedRank> ranks) throws Exception;

    /** Runs last, once the launch's ranks here are gone or will never start. */
    default void close() throws Exception {}
}
