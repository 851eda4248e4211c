package dev.muster.runtime.job;

import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.errmgr.Failure;
import dev.muster.runtime.JobLoop;
import dev.muster.runtime.JobNode;
import dev.muster.runtime.Timing;
import dev.muster.runtime.placement.Destination;
import dev.muster.runtime.placement.MapDisplay;
import dev.muster.runtime.placement.PlacementRequest;
import dev.muster.runtime.placement.Plan;
import dev.muster.runtime.placement.Planner;
import dev.muster.runtime.preload.JobPreload;
import dev.muster.runtime.protocol.SavePlan;
import dev.muster.runtime.scheduling.JobMapper;
import dev.muster.runtime.scheduling.Placer;
import dev.muster.runtime.scheduling.SlotAllocator;
import dev.muster.runtime.summary.HostNames;
import dev.muster.runtime.summary.Summary;
import dev.muster.topology.TopologyQuery;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Runs the steps that lead to a launch of one job, for as long as the job wants one. A refusal among them ends the job. */
final class JobPlacement implements JobMapper.Client {
    final SlotAllocator.Allocation allocation;
    final JobMapper mapper;
    final Placer placer;
    private final JobLoop loop;
    private final JobOrder order;
    private final JobOwner owner;
    private final Supervisor supervisor;
    private final Stopwatch stopwatch;
    private final Supplier<JobState> state;
    private final Consumer<List<Failure>> failed;
    private List<Integer> firstSizes = List.of();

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
        this.order = order;
        this.owner = owner;
        this.supervisor = supervisor;
        this.stopwatch = stopwatch;
        this.state = state;
        this.failed = failed;
        allocation = owner.newAllocation(head.slots());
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
                            Consumer<Plan> placed = plan -> {
                                requireFewest(plan);
                                firstSizes = plan.programSizes();
                                if (mapper.needsFullTopology()) {
                                    mapper.warnOfCpusLeftOut(plan, order.terminal()::say);
                                }
                                display(node, order, plan);
                                launch.accept(plan, saving);
                            };
                            if (saving.flatMap(SavePlan::from).isPresent()) {
                                placeAroundHostsThatAreDown("restarting", placed);
                            } else if (mapper.nodes().isPresent()) {
                                placeAroundHostsThatAreDown("starting", placed);
                            } else {
                                placer.placeFirst(owner.softSizes(), plan -> {
                                    mapper.warnOfUnusedGpus(plan, order.terminal()::say);
                                    placed.accept(plan);
                                });
                            }
                        }));
        JobPreload preload = order.request().preload();
        if (preload == null) {
            place.run();
        } else {
            resume(() ->
                    preload.check(node, order.selector(), () -> resume(place), fault -> cannotPlace(List.of(fault))));
        }
    }

    private void requireFewest(Plan plan) {
        int fewest = order.request().placement().minRanks().orElse(0);
        if (plan.map().size() < fewest) {
            throw new Refusal(
                    "the hosts have slots for " + plan.map().size() + " of the " + fewest + " ranks of --min-ranks",
                    "List more hosts, or give a lower --min-ranks.");
        }
    }

    /** A host may have gone down since an earlier run, and is often the reason for this one. {@code --nnodes} needs no certain host. */
    private void placeAroundHostsThatAreDown(String verb, Consumer<Plan> placed) {
        List<PlacementRequest.Part> programs = order.request().placement().programs();
        List<Integer> sizes = programs.stream().allMatch(part -> part.ranks().isPresent())
                ? programs.stream().map(part -> part.ranks().getAsInt()).toList()
                : List.of();
        placer.placeResumed(sizes, fewest(), (plan, down) -> {
            String smaller = sizes.isEmpty() ? "" : sizeNote(plan, sizes);
            if (!down.isEmpty() || !smaller.isEmpty()) {
                String hosts = HostNames.sorted(
                        plan.hosts().stream().map(Destination::name).toList());
                order.terminal()
                        .say((down.isEmpty() ? "" : Summary.of(down).headline() + "; ") + verb + " the job" + smaller
                                + " on " + hosts);
            }
            placed.accept(plan);
        });
    }

    /** Places all ranks again. A job that has shrunk grows back to its first size if there is room, or as far as {@code --nnodes} allows. */
    void placeAgain(List<Integer> lastSizes, Consumer<Plan> placed) {
        List<Integer> wanted = mapper.nodes().isPresent() ? List.of() : firstSizes;
        placer.placeAgain(order.snapshots().bindsRanks() ? lastSizes : wanted, fewest(), placed);
    }

    private OptionalInt fewest() {
        OptionalInt fewest = order.request().placement().minRanks();
        if (fewest.isPresent() && order.snapshots().bindsRanks()) {
            order.terminal()
                    .say("--min-ranks does not hold, since each rank has a part of the snapshot"
                            + "\nOnly a job with --snapshot-files, or without a snapshot, can go on smaller.");
            return OptionalInt.empty();
        }
        return fewest;
    }

    /** Returns the words for a plan that has another number of ranks than the job had at first, and else nothing. */
    String sizeNote(Plan plan) {
        return sizeNote(plan, firstSizes);
    }

    private static String sizeNote(Plan plan, List<Integer> wanted) {
        if (plan.programSizes().equals(wanted)) {
            return "";
        }
        int size = plan.map().size();
        return " with " + size + (size < wanted.getFirst() ? " of its " + wanted.getFirst() : "") + " ranks";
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
    public TopologyQuery topologyQuery() {
        return order.request().topologyQuery(loop.process().environment());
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
