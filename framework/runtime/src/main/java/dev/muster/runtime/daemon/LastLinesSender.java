package dev.muster.runtime.daemon;

import dev.muster.core.Bytes;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.protocol.LaunchMessages.RankLastLines;

/** Tells the head what a node's failed ranks wrote last, and which ranks were failing when Muster ended them. */
final class LastLinesSender {
    private static final int KILLED = 137;
    private static final int TERMINATED = 143;

    private final TypedMessenger channel;
    private final boolean jobGoesOn;
    private int firstFailed = -1;

    LastLinesSender(TypedMessenger channel, boolean jobGoesOn) {
        this.channel = channel;
        this.jobGoesOn = jobGoesOn;
    }

    void failed(LocalRank rank) {
        rank.hasFailed = true;
        if (firstFailed < 0) {
            firstFailed = rank.rank;
        }
    }

    /** Call it when all of a rank's output has been sent. */
    void ended(LocalRank rank, int status, Bytes tail) {
        if (tail.isEmpty()) {
            return;
        }
        if (rank.hasFailed) {
            // Only a node's first failure can be the job's first, unless a restart makes that good.
            if (jobGoesOn || rank.rank == firstFailed) {
                channel.sendToHead(new RankLastLines(rank.rank, tail));
            }
        } else if (rank.state == RankState.ENDED && wasFailing(status, tail)) {
            channel.sendToHead(new RankLastLines(rank.rank, Bytes.EMPTY));
        }
    }

    /** Python takes long to exit after its traceback, so that Muster's signal often comes first. */
    private static boolean wasFailing(int status, Bytes tail) {
        String text = tail.toLatin1();
        return (status == KILLED || status == TERMINATED)
                ? text.contains("  File \"") && text.contains("\", line ")
                : status != 0;
    }
}
