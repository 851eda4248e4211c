package dev.muster.runtime.limits;

import dev.muster.core.Refusal;
import java.util.List;
import java.util.Optional;

/**
 * A limit of a node, against which each rank counts. The amounts are the least that can be, so that no job that fits is refused.
 *
 * @param source where the limit is set, such as {@code ulimit -u}
 * @param own what Muster takes of it with no rank
 * @param others what else took of it when it was read
 */
public record NodeLimit(Resource resource, String source, long limit, long perRank, long own, long others) {
    /** What is limited. Memory is counted in kB. */
    public enum Resource {
        DESCRIPTORS,
        PROCESSES,
        MEMORY
    }

    /** The facility that reads a node's limits. */
    public interface Reader {
        /** Returns all that hold. What others take is counted only where that is cheap, or matters for so many ranks. */
        List<NodeLimit> all(int likelyRanks);

        /** The same, but it may leave out those that are far above so many ranks. */
        default List<NodeLimit> near(int ranks) {
            return all(ranks);
        }
    }

    /** Returns the refusal of the limit that leaves the least room, if the ranks do not fit it. */
    public static Optional<Refusal> check(List<NodeLimit> limits, int ranks) {
        NodeLimit tightest = null;
        for (NodeLimit limit : limits) {
            if (limit.room() < (tightest == null ? ranks : tightest.room())) {
                tightest = limit;
            }
        }
        return tightest == null ? Optional.empty() : Optional.of(tightest.refusal(ranks));
    }

    /** The same limit on a node where nothing else runs, for when the count of the others is out of date. */
    public NodeLimit alone() {
        return new NodeLimit(resource, source, limit, perRank, own, 0);
    }

    private long room() {
        return Math.max(0, (limit - own - others) / perRank);
    }

    private Refusal refusal(int ranks) {
        long needed = own + others + ranks * perRank;
        String problem = switch (resource) {
            case DESCRIPTORS ->
                "Muster needs at least " + needed + " file descriptors here, and the hard limit is " + limit;
            case PROCESSES ->
                "there would be at least " + needed + " processes and threads here, and the limit is " + limit;
            case MEMORY ->
                "the job needs at least " + Math.ceilDiv(needed, 1024) + " MB of memory here, and the limit is "
                        + limit / 1024 + " MB";
        };
        return new Refusal(
                "there is no room for " + ranks + (ranks == 1 ? " rank: " : " ranks: ") + problem + " (" + source + ")",
                room() == 0
                        ? "Raise that limit, or ask the administrator to."
                        : "Put at most " + room() + " ranks on such a node, or have that limit raised.");
    }
}
