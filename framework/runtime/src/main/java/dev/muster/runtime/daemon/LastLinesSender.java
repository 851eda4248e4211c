package dev.muster.runtime.daemon;

import dev.muster.core.Bytes;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.protocol.LaunchMessages.RankLastLines;
import java.util.regex.Pattern;

/** Tells the head what a node's failed ranks wrote last, and which ranks were failing when Muster ended them. */
final class LastLinesSender {
    private static final int KILLED = 137;
    private static final int TERMINATED = 143;

    /** What Gloo, PyTorch's store, NCCL and JAX say in a rank that has lost another. */
    private static final String PEER_LOST = "gloo/transport/.*(by peer|Broken pipe)|Connection was likely closed"
            + "|remote process exited|another task died";

    private final TypedMessenger channel;
    private final boolean jobGoesOn;
    private int firstFailed = -1;
    private boolean sentCause;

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
        String text = tail.toLatin1();
        // Python takes long to exit after its traceback, so that Muster's signal often comes first.
        boolean hasTraceback = text.contains("  File \"") && text.contains("\", line ");
        boolean failing = (status == KILLED || status == TERMINATED) ? hasTraceback : status != 0;
        if (!rank.hasFailed && !(rank.state == RankState.ENDED && failing)) {
            return;
        }
        boolean blamesPeer = blamesPeer(text);
        boolean mayBeCause = !blamesPeer && (rank.hasFailed || hasTraceback);
        // The report takes a node's first failure or its first cause, unless a restart makes those good.
        boolean wanted = (mayBeCause && !sentCause) || (rank.hasFailed && (jobGoesOn || rank.rank == firstFailed));
        sentCause |= mayBeCause;
        if (wanted || !rank.hasFailed) {
            channel.sendToHead(new RankLastLines(rank.rank, wanted ? tail : Bytes.EMPTY, !rank.hasFailed, blamesPeer));
        }
    }

    static boolean blamesPeer(String errors) {
        return Pattern.compile(PEER_LOST).matcher(errors).find();
    }
}
