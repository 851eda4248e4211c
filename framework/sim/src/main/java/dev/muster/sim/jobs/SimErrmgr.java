package dev.muster.sim.jobs;

import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.core.Ranges;
import dev.muster.errmgr.Errmgr;
import dev.muster.errmgr.Failure;
import dev.muster.errmgr.JobControl;
import dev.muster.sim.cluster.SimComponent;
import dev.muster.sim.cluster.Timeline;
import dev.muster.sim.scenario.Scenario;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** Answers each failure with any order that an errmgr may give, at once or after a delay, so that orders overlap. */
@Provides(framework = Errmgr.FRAMEWORK, name = "sim", priority = 0, variable = SimComponent.VARIABLE)
public final class SimErrmgr extends SimComponent implements Errmgr {
    @Override
    public boolean survivesFailures() {
        return true;
    }

    @Override
    public Consumer<Failure> open(Node node, JobControl job) {
        SimJobs jobs = node.facility(SimJobs.class);
        SplittableRandom random = jobs.cluster.random;
        // It is opened while the job is submitted, which then takes the next place.
        int place = jobs.all.size();
        return failure -> {
            Ranges ranks = job.ranksOf(failure);
            Runnable order = failure.kind() == Failure.Kind.OTHER
                    ? job::abort
                    : switch (random.nextInt(7)) {
                        case 0 ->
                            () -> {
                                jobs.all.get(place).gaveUp = true;
                                job.giveUp(ranks);
                            };
                        case 1, 2, 3 -> () -> job.restart(ranks, random.nextBoolean());
                        default -> job::restartAll;
                    };
            int delayMs = Scenario.pick(List.of(0, 0, 1, 30, 1000), random);
            if (delayMs == 0) {
                order.run();
            } else {
                node.loop().after(Duration.ofNanos(random.nextLong(delayMs * Timeline.MS)), order);
            }
        };
    }
}
