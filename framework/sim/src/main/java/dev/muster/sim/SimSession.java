package dev.muster.sim;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Ranges;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.PmiSession;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Runs the script for the ranks of one node. The node enters a fence when all of its participants have come. */
final class SimSession implements PmiSession {
    private final SimNode node;
    private final World world;
    private final PmiHost host;
    private final FenceChecker fences;
    private Ranges lost = Ranges.NONE;
    private final List<Job.Fence> script;
    private final int[] participants;
    private final BitSet failed = new BitSet();
    private final Map<Integer, List<Runnable>> waiting = new HashMap<>();

    SimSession(SimNode node, PmiHost host) {
        this.node = node;
        this.world = node.world;
        this.host = host;
        script = world.job.script();
        fences = world.fencesOf(host.namespace());
        int[] own = host.namespace().map().ranksOn(host.node());
        participants = script.stream()
                .mapToInt(fence ->
                        (int) Arrays.stream(own).filter(fence.ranks()::contains).count())
                .toArray();
        node.session = this;
    }

    @Override
    public void prepare(int rank, Environment environment) {}

    @Override
    public void lost(Ranges ranks, String why) {
        lost = lost.union(ranks);
        for (int step : List.copyOf(waiting.keySet())) {
            if (script.get(step).ranks().overlaps(lost)) {
                failed.set(step);
                resume(step);
            }
        }
    }

    private void resume(int step) {
        Objects.requireNonNullElse(waiting.remove(step), List.<Runnable>of()).forEach(Runnable::run);
    }

    /** {@code exit} is told whether the rank ends well. */
    void run(int rank, BooleanSupplier isRunning, Consumer<Boolean> exit) {
        host.initialized(rank);
        new Rank(rank, isRunning, exit).compute();
    }

    private void enter(int step, List<Runnable> resumes) {
        Job.Fence fence = script.get(step);
        byte[] data = new byte[resumes.size() * fence.bytesPerRank()];
        world.random.nextBytes(data);
        Bytes contribution = Bytes.wrap(data);
        fences.contributed(step, node.index, contribution);
        Runnable release = () -> {
            fences.released(step, host.node());
            resume(step);
        };
        if (fence.isBarrier()) {
            host.barrier(fence.ranks(), release);
        } else {
            host.fence(fence.ranks(), contribution, result -> {
                fences.got(step, host.node(), result);
                release.run();
            });
        }
    }

    private final class Rank implements Runnable {
        private final int rank;
        private final BooleanSupplier isRunning;
        private final Consumer<Boolean> exit;
        private int nextStep;

        Rank(int rank, BooleanSupplier isRunning, Consumer<Boolean> exit) {
            this.rank = rank;
            this.isRunning = isRunning;
            this.exit = exit;
        }

        void compute() {
            world.pace.accept(node, this);
        }

        /** Comes to its next fence, or to its end. */
        @Override
        public void run() {
            if (!isRunning.getAsBoolean()) {
                return;
            }
            boolean fenceFailed = nextStep > 0 && failed.get(nextStep - 1);
            while (nextStep < script.size()
                    && (!script.get(nextStep).ranks().contains(rank)
                            || script.get(nextStep).ranks().overlaps(lost))) {
                fenceFailed |= script.get(nextStep++).ranks().contains(rank);
            }
            // Only a program that is written for errmgr continue goes on after a fence has failed.
            if (fenceFailed && world.job.restarts()) {
                exit.accept(false);
                return;
            }
            if (nextStep == script.size()) {
                host.finalized(rank);
                exit.accept(true);
                return;
            }
            int step = nextStep++;
            fences.arrived(step);
            if (script.get(step).ranks().size() == world.job.ranks()) {
                host.arrived(rank);
            }
            List<Runnable> here = waiting.computeIfAbsent(step, _ -> new ArrayList<>());
            here.add(this::compute);
            if (here.size() == participants[step]) {
                enter(step, here);
            }
        }
    }
}
