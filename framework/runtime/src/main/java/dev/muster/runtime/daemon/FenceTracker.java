package dev.muster.runtime.daemon;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.errmgr.Failure;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.protocol.LaunchMessages.LongFenceWait;
import dev.muster.runtime.protocol.LaunchMessages.RankDeparted;
import dev.muster.runtime.protocol.LaunchMessages.Warning;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.protocol.NodeStatus;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps count of a node's fences. It notices a rank here that waits long, or for one that has exited. */
final class FenceTracker {
    private final Node node;
    private final TypedMessenger channel;
    private final LaunchSpec spec;
    private final Consumer<Failure> fail;
    private final Map<String, NodeStatus.FenceSeries> fences = new LinkedHashMap<>();
    private final Runnable waitedLong;
    private int openFences;
    private int mostArrivals;
    private RankDeparted departed = new RankDeparted(0, Integer.MAX_VALUE);
    private boolean reported;
    private Ranges lost = Ranges.NONE;
    private Loop.@Nullable Timer longWait;

    FenceTracker(Node node, TypedMessenger channel, LaunchSpec spec, Consumer<Failure> fail, Runnable waitedLong) {
        this.waitedLong = waitedLong;
        this.node = node;
        this.channel = channel;
        this.spec = spec;
        this.fail = fail;
        channel.listen(RankDeparted.class, (_, message) -> {
            departed = message;
            checkForDeparted();
        });
    }

    void arrived(LocalRank rank) {
        if (++rank.arrivals > mostArrivals) {
            mostArrivals = rank.arrivals;
            restartClock(lost.isEmpty());
            checkForDeparted();
            warnIfLostRanksNeeded(lost);
        }
    }

    /** All of the node's participants have come. */
    void enteredFence(String series, Ranges participants) {
        NodeStatus.FenceSeries before =
                fences.getOrDefault(series, new NodeStatus.FenceSeries(series, participants, 0, 0));
        fences.put(series, new NodeStatus.FenceSeries(series, participants, before.entered() + 1, before.ended()));
        if (participants.overlaps(lost)) {
            warnIfLostRanksNeeded(lost);
            return;
        }
        openFences++;
        if (longWait == null) {
            restartClock(true);
        }
    }

    void leftFence(String series) {
        NodeStatus.FenceSeries before = requireNonNull(fences.get(series));
        fences.put(
                series,
                new NodeStatus.FenceSeries(series, before.participants(), before.entered(), before.ended() + 1));
        restartClock(--openFences > 0);
    }

    /** The job goes on without these ranks. */
    void lost(Ranges ranks) {
        lost = lost.union(ranks);
        for (NodeStatus.FenceSeries series : fences.values()) {
            if (series.entered() > series.ended() && series.participants().overlaps(ranks)) {
                warnIfLostRanksNeeded(ranks);
            }
        }
        restartClock(false);
    }

    void close() {
        restartClock(false);
    }

    private void warnIfLostRanksNeeded(Ranges needed) {
        // Survivors that are told of losses expect this, and Open MPI ends each such job with a fence over all ranks.
        if (!needed.isEmpty() && !node.get(Frameworks.NOTIFY)) {
            channel.sendToHead(new Warning("a fence fails, since it needs the lost " + needed.named("rank")));
        }
    }

    List<NodeStatus.FenceSeries> fences() {
        return List.copyOf(fences.values());
    }

    private void restartClock(boolean waiting) {
        if (longWait != null) {
            longWait.cancel();
            longWait = null;
        }
        Duration patience = node.get(Frameworks.FENCE_WARNING);
        if (waiting && patience.isPositive()) {
            longWait = node.loop().after(patience, () -> {
                longWait = null;
                waitedLong.run();
                channel.sendToHead(new LongFenceWait());
            });
        }
    }

    private void checkForDeparted() {
        if (mostArrivals > departed.arrivals() && !reported && lost.isEmpty()) {
            reported = true;
            fail.accept(spec.failure(
                    Failure.Kind.RANK_DESERTED,
                    departed.rank(),
                    Refusal.EXIT_STATUS,
                    "exited without joining the fence that other ranks wait in\n"
                            + "If any rank of a job calls MPI_Init, Muster.join or a PMI fence, every rank must.",
                    ""));
        }
    }
}
