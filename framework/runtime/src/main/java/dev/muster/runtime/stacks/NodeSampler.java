package dev.muster.runtime.stacks;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.mca.Selector;
import dev.muster.runtime.Countdown;
import dev.muster.stacks.Stacks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes several samples of each rank on one node, with only a few tools at a time. Requests go on side by side, and take turns at
 * each rank, since two tools cannot attach to it at once.
 */
final class NodeSampler {
    private static final int TOOLS_AT_ONCE = 8;

    /** A tool that takes longer no longer counts, so that ranks on which tools hang wait out one deadline together. */
    private static final Duration COUNTS_FOR = Duration.ofSeconds(2);

    private static final RankObservation NOT_REACHED = new RankObservation(
            List.of(),
            List.of("the time for taking stacks ran out\nAsk with 'muster stacks' while the job runs."),
            false);

    private final Node node;
    private final Set<SampledRank> due = new LinkedHashSet<>();
    private final Set<Integer> beingRead = new HashSet<>();
    private int counted;

    NodeSampler(Node node) {
        this.node = node;
    }

    /**
     * Gives an observation for each rank.
     *
     * @param pids the ranks' processes, with 0 for one that does not run
     * @return what ends the sampling early, with the samples that have been taken
     */
    Runnable sample(
            StackRequest request,
            List<Selector.Chosen<Stacks>> components,
            List<Integer> pids,
            Consumer<List<RankObservation>> done) {
        List<SampledRank> ranks = new ArrayList<>();
        Countdown all = new Countdown(
                pids.size() + 1,
                () -> done.accept(
                        ranks.stream().map(rank -> requireNonNull(rank.result)).toList()));
        for (int pid : pids) {
            SampledRank rank = new SampledRank(pid, request, components, all);
            ranks.add(rank);
            if (pid == 0) {
                rank.conclude(RankObservation.NOT_RUNNING);
            } else {
                due.add(rank);
            }
        }
        all.run();
        startDue();
        return () -> ranks.forEach(rank -> rank.conclude(NOT_REACHED));
    }

    private void startDue() {
        for (Iterator<SampledRank> waiting = due.iterator(); counted < TOOLS_AT_ONCE && waiting.hasNext(); ) {
            SampledRank rank = waiting.next();
            if (beingRead.add(rank.pid)) {
                waiting.remove();
                rank.takeSample();
            }
        }
    }

    private final class SampledRank {
        private final int pid;
        private final StackRequest request;
        private final List<Selector.Chosen<Stacks>> components;
        private final Runnable finished;
        private final List<StackSample> samples = new ArrayList<>();
        private Loop.Timer pause = Loop.Timer.NONE;
        private Loop.Timer stopsCounting = Loop.Timer.NONE;
        private @Nullable RankObservation result;
        private boolean counts;

        SampledRank(int pid, StackRequest request, List<Selector.Chosen<Stacks>> components, Runnable finished) {
            this.pid = pid;
            this.request = request;
            this.components = components;
            this.finished = finished;
        }

        void takeSample() {
            counts = true;
            counted++;
            stopsCounting = node.loop().after(COUNTS_FOR, this::stopCounting);
            new RankReading(node, request, components, this::taken).start(pid, this::stopCounting);
        }

        private void stopCounting() {
            if (counts) {
                counts = false;
                counted--;
                stopsCounting.cancel();
            }
            startDue();
        }

        private void taken(Optional<StackSample> sample, boolean late) {
            beingRead.remove(pid);
            stopCounting();
            sample.ifPresent(samples::add);
            if (sample.isEmpty()
                    || late
                    || samples.size() == request.samples()
                    || (request.toolsOnly() && !sample.get().byTool())) {
                conclude(RankObservation.NOT_RUNNING);
            } else if (result == null) {
                pause = node.loop().after(request.interval(), () -> {
                    due.add(this);
                    startDue();
                });
            }
        }

        /** A tool that still runs is left to finish, which is safest for the rank. */
        void conclude(RankObservation ifNoSample) {
            if (result == null) {
                result = samples.isEmpty() ? ifNoSample : StackSample.conclude(samples);
                pause.cancel();
                due.remove(this);
                finished.run();
            }
        }
    }
}
