package dev.muster.runtime.scheduling;

import dev.muster.core.Refusal;
import dev.muster.core.TaskMap;
import dev.muster.errmgr.Failure;
import dev.muster.runtime.limits.NodeLimit;
import dev.muster.runtime.placement.Destination;
import dev.muster.runtime.summary.Summary;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** Finds the hosts that cannot hold their share of a job, from the limits that their daemons reported when they came up. */
final class RoomCheck {
    private RoomCheck() {}

    /**
     * Returns one refusal for all such hosts. It does no work for each rank.
     *
     * @param limitsOf takes a host and its number of ranks
     */
    static Optional<Refusal> of(
            List<Destination> hosts, TaskMap map, BiFunction<Destination, Integer, List<NodeLimit>> limitsOf) {
        int[] ranks = new int[hosts.size()];
        for (TaskMap.Block block : map.blocks()) {
            for (int node = block.firstNode(); node < block.firstNode() + block.nodeCount(); node++) {
                ranks[node] += block.ranksPerNode() * block.rounds();
            }
        }
        Summary refusals = new Summary();
        for (int node = 0; node < ranks.length; node++) {
            Optional<Refusal> refusal = NodeLimit.check(limitsOf.apply(hosts.get(node), ranks[node]), ranks[node]);
            if (refusal.isPresent()) {
                refusals.add(Failure.of(refusal.get(), hosts.get(node).name()));
            }
        }
        return refusals.exitStatus() == 0 ? Optional.empty() : Optional.of(refusals.asRefusal());
    }
}
