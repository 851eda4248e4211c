package dev.muster.runtime.job;

import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.errmgr.Failure;
import dev.muster.runtime.JobLoop;
import dev.muster.runtime.JobNode;
import dev.muster.runtime.Timing;
import dev.muster.runtime.placement.MapDisplay;
import dev.muster.runtime.placement.Plan;
import dev.muster.runtime.placement.Planner;
import dev.muster.runtime.preload.JobPreload;
import dev.muster.runtime.protocol.SavePlan;
import dev.muster.runtime.scheduling.JobMapper;
import dev.muster.runtime.scheduling.Placer;
import dev.muster.runtime.scheduling.SlotAllocator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Runs the steps that lead to a launch of one job, for as long as the job wants one. A refusal among them ends the job. */
final class JobPlacement implements JobMapper.Client {
    final SlotAllocator.Allocation allocation;
    final JobMapper mapper;
    final Placer placer;
    private final JobLoop loop;
    private final JobOwner owner;
    private final Supervisor supervisor;
    private final Stopwatch stopwatch;
    private final Supplier<JobState> state;
    private final Consumer<List<Failure>> failed;

    JobPlacement(
            HeadResources head,
            JobOrder order,
            JobNode node,
            JobOwner owner,
            Supervisor supervisor,
            Stopwatch stopwatch,
            Supplier<JobState> state,
            Consumer<List<Failure>> failed) {
        this.loop = node.loop();
        this.owner = owner;
        this.supervisor = supervisor;
        this.stopwatch = stopwatch;
        this.state = state;
        this.failed = failed;
        allocation = head.slots().newAllocation();
        mapper = new JobMapper(
                node, order.selector(), head.fleet(), order.request().placement(), head.names(), owner.hosts(), this);
        placer = new Placer(
                loop, mapper, this, head.fleet(), allocation, owner.whenFull(), order.terminal()::sayWaiting);
    }

    /** Checks the files to preload, prepares the snapshots, and then places the job for its first launch. */
    void placeFirst(Node node, JobOrder order, BiConsumer<Plan, Optional<SavePlan>> launch) {
        // Placing comes last, so that no daemon can be lost between that and the launch.
        Runnable place = () -> order.snapshots()
                .restore(
                        Ranges.NONE,
                        saving -> resume(() -> {
                            if (saving.isPresent()) {
                                stopwatch.ended(Timing.Phase.RESTORING);
                            }
                            placer.placeFirst(owner.softSizes(), plan -> {
                                display(node, order, plan);
                                launch.accept(plan, saving);
                            });
                        }));
        JobPreload preload = order.request().preload();
        if (preload == null) {
            place.run();
        } else {
            resume(() ->
                    preload.check(node, order.selector(), () -> resume(place), fault -> cannotPlace(List.of(fault))));
        }
    }

    private void display(Node node, JobOrder order, Plan plan) {
        if (node.get(Planner.DISPLAY_HOSTS)) {
            order.terminal().say(MapDisplay.ofHosts(mapper.hosts()));
        }
        if (node.get(Planner.DISPLAY_MAP) || owner.displaysMap()) {
            order.terminal().say(MapDisplay.ofRanks(plan));
        }
    }

    @Override
    public void resume(Runnable step) {
        loop.execute(() -> {
            try {
                if (state.get().mayLaunch()) {
                    step.run();
                }
            } catch (Refusal e) {
                cannotPlace(List.of(Failure.of(e, "")));
            }
        });
    }

    @Override
    public void cannotPlace(List<Failure> reasons) {
        if (state.get().mayLaunch()) {
            failed.accept(reasons);
        }
    }

    @Override
    public boolean survivesFailures() {
        return supervisor.survivesFailures();
    }

    @Override
    public void phaseEnded(Timing.Phase phase) {
        // Placing ranks again is part of a recovery.
        if (state.get() == JobState.PREPARING) {
            stopwatch.ended(phase);
        }
    }
}
