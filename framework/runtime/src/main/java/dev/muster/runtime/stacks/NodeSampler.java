package dev.muster.runtime.stacks;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.mca.Selector;
import dev.muster.runtime.Countdown;
import dev.muster.stacks.Stacks;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes several samples of each rank on one node, with only a few tools at a time. */
final class NodeSampler {
    private static final int TOOLS_AT_ONCE = 8;

    /** A tool that takes longer no longer counts, so that ranks on which tools hang wait out one deadline together. */
    private static final Duration COUNTS_FOR = Duration.ofSeconds(2);

    private final Node node;
    private final StackRequest request;
    private final List<Selector.Chosen<Stacks>> components;
    private final Queue<SampledRank> due = new ArrayDeque<>();
    private int counted;

    NodeSampler(Node node, StackRequest request, List<Selector.Chosen<Stacks>> components) {
        this.node = node;
        this.request = request;
        this.components = components;
    }

    /** Takes the ranks' process ids, with 0 for one that does not run, and gives an observation for each. */
    void sample(List<Integer> pids, Consumer<List<RankObservation>> done) {
        List<SampledRank> ranks = new ArrayList<>();
        Countdown all = new Countdown(
                pids.size() + 1,
                () -> done.accept(ranks.stream()
                        .map(rank -> StackSample.conclude(rank.samples))
                        .toList()));
        for (int pid : pids) {
            ranks.add(new SampledRank(pid, all));
            if (pid == 0) {
                all.run();
            } else {
                due.add(ranks.getLast());
            }
        }
        all.run();
        startDue();
    }

    private void startDue() {
        while (counted < TOOLS_AT_ONCE && !due.isEmpty()) {
            due.remove().takeSample();
        }
    }

    private final class SampledRank {
        private final int pid;
        private final Runnable finished;
        private final List<StackSample> samples = new ArrayList<>();
        private Loop.Timer stopsCounting = Loop.Timer.NONE;
        private @Nullable RankReading reading;
        private boolean counts;

        SampledRank(int pid, Runnable finished) {
            this.pid = pid;
            this.finished = finished;
        }

        void takeSample() {
            counts = true;
            counted++;
            stopsCounting = node.loop().after(COUNTS_FOR, this::stopCounting);
            reading = new RankReading(node, request, components, this::taken);
            reading.start(pid, this::stopCounting);
        }

        private void stopCounting() {
            if (counts) {
                counts = false;
                counted--;
                stopsCounting.cancel();
                startDue();
            }
        }

        private void taken(Optional<StackSample> sample) {
            stopCounting();
            sample.ifPresent(samples::add);
            if (sample.isEmpty()
                    || samples.size() == request.samples()
                    || requireNonNull(reading).wasLate()
                    || (request.toolsOnly() && !sample.get().byTool())) {
                finished.run();
            } else {
                node.loop().after(request.interval(), () -> {
                    due.add(this);
                    startDue();
                });
            }
        }
    }
}
