package dev.muster.runtime;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.WireWriter;
import dev.muster.errmgr.Failure;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps count of a node's fences. It notices a rank here that waits long, or for one that has exited. */
final class Attendance {
    private final Node node;
    private final Channel channel;
    private final JobSpec spec;
    private final Consumer<Failure> fail;
    private final Map<String, NodeStatus.FenceSeries> fences = new LinkedHashMap<>();
    private final Runnable waitedLong;
    private int openFences;
    private int mostArrivals;
    private int departedRank;
    private int departedArrivals = Integer.MAX_VALUE;
    private boolean reported;
    private Ranges lost = Ranges.NONE;
    private Loop.@Nullable Timer longWait;

    Attendance(Node node, Channel channel, JobSpec spec, Consumer<Failure> fail, Runnable waitedLong) {
        this.waitedLong = waitedLong;
        this.node = node;
        this.channel = channel;
        this.spec = spec;
        this.fail = fail;
        channel.listen(Tags.RANK_DEPARTED, (head, message) -> {
            departedRank = message.integer();
            departedArrivals = message.integer();
            checkForDeparted();
        });
    }

    void arrived(LocalRank rank) {
        if (++rank.arrivals > mostArrivals) {
            mostArrivals = rank.arrivals;
            restartClock(lost.isEmpty());
            checkForDeparted();
            warnIfInVain(lost);
        }
    }

    /** All of the node's participants have come. */
    void enteredFence(String series, Ranges participants) {
        NodeStatus.FenceSeries before =
                fences.getOrDefault(series, new NodeStatus.FenceSeries(series, participants, 0, 0));
        fences.put(series, new NodeStatus.FenceSeries(series, participants, before.entered() + 1, before.ended()));
        if (participants.overlaps(lost)) {
            warnIfInVain(lost);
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
                warnIfInVain(ranks);
            }
        }
        restartClock(false);
    }

    void close() {
        restartClock(false);
    }

    private void warnIfInVain(Ranges needed) {
        if (!needed.isEmpty()) {
            channel.tellHead(
                    Tags.WARNING,
                    new WireWriter().text("a fence fails, since it needs the lost " + needed.named("rank")));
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
                channel.tellHead(Tags.LONG_WAIT, new WireWriter());
            });
        }
    }

    private void checkForDeparted() {
        if (mostArrivals > departedArrivals && !reported && lost.isEmpty()) {
            reported = true;
            fail.accept(spec.failure(
                    Failure.Kind.RANK_DESERTED,
                    departedRank,
                    Refusal.EXIT_STATUS,
                    "exited without joining the fence that other ranks wait in\n"
                            + "If any rank of a job calls MPI_Init, Muster.join or a PMI fence, every rank must.",
                    ""));
        }
    }
}
