package dev.muster.sim.jobs;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Ranges;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.PmiSession;
import dev.muster.sim.checkers.FenceChecker;
import dev.muster.sim.cluster.SimNode;
import dev.muster.sim.scenario.JobScript;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Takes the ranks of one node through their fences. The node enters a fence when all of its participants have come. */
final class SimSession implements PmiSession {
    final PmiHost host;

    private final SimNode node;
    private final Map<Integer, List<Consumer<Boolean>>> waiting = new TreeMap<>();
    private List<JobScript.Step> steps = List.of();
    private FenceChecker fences = new FenceChecker(steps, 0);
    private int[] participants = {};
    private Ranges lost = Ranges.NONE;

    SimSession(SimNode node, PmiHost host) {
        this.node = node;
        this.host = host;
    }

    void follow(RankGroup group) {
        steps = group.script().steps();
        fences = group.fencesOf(host.namespace());
        int[] own = host.namespace().map().ranksOn(host.node());
        participants = steps.stream()
                .mapToInt(step ->
                        (int) Arrays.stream(own).filter(step.fence()::contains).count())
                .toArray();
    }

    boolean hasAllRanks() {
        return lost.isEmpty();
    }

    @Override
    public void prepare(int rank, Environment environment) {}

    @Override
    public void lost(Ranges ranks, String why) {
        lost = lost.union(ranks);
        for (int step : List.copyOf(waiting.keySet())) {
            if (steps.get(step).fence().overlaps(lost)) {
                leave(step, false);
            }
        }
    }

    /** {@code left} is told whether the fence held, or failed for a lost rank. */
    void enter(int rank, int step, Consumer<Boolean> left) {
        JobScript.Step planned = steps.get(step);
        if (planned.fence().overlaps(lost)) {
            left.accept(false);
            return;
        }
        fences.arrived(step);
        if (planned.fence().size() == host.namespace().size()) {
            host.arrived(rank);
        }
        List<Consumer<Boolean>> here = waiting.computeIfAbsent(step, _ -> new ArrayList<>());
        here.add(left);
        if (here.size() < participants[step]) {
            return;
        }
        Bytes contribution = node.random(here.size() * planned.bytesPerRank());
        fences.contributed(step, node.index, contribution);
        Runnable release = () -> {
            fences.released(step, host.node());
            leave(step, true);
        };
        if (planned.isBarrier()) {
            host.barrier(planned.fence(), release);
        } else {
            host.fence(planned.fence(), contribution, result -> {
                fences.got(step, host.node(), result);
                release.run();
            });
        }
    }

    private void leave(int step, boolean held) {
        Objects.requireNonNullElse(waiting.remove(step), List.<Consumer<Boolean>>of())
                .forEach(rank -> rank.accept(held));
    }
}
