package dev.muster.runtime.counters;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.util.List;

/**
 * One node's part in one launch. The head passes a daemon's answer on unread, so its work grows only with the nodes.
 *
 * @param jobNumber 1, and spawned jobs count on from 2
 * @param answer empty if the daemon gave none
 * @param unanswered the ranks of such a daemon
 * @param lost whether the head has given that daemon up
 */
public record NodeCounters(int jobNumber, int launch, String host, Bytes answer, Ranges unanswered, boolean lost) {
    public static Bytes answerOf(List<RankCounters> ranks) {
        return new WireWriter().list(ranks, (out, rank) -> rank.write(out)).toBytes();
    }

    public List<RankCounters> ranks() {
        return answer.isEmpty() ? List.of() : new WireReader(answer).list(RankCounters::read);
    }
}
