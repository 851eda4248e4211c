package dev.muster.runtime.scheduling;

import dev.muster.core.Loop;
import dev.muster.core.Refusal;
import dev.muster.errmgr.Failure;
import dev.muster.runtime.OtherFailure;
import dev.muster.runtime.fleet.DaemonTable;
import dev.muster.runtime.fleet.Fleet;
import dev.muster.runtime.placement.Destination;
import dev.muster.runtime.placement.NodeRange;
import dev.muster.runtime.placement.Occupancy;
import dev.muster.runtime.placement.Plan;
import dev.muster.runtime.placement.Planner;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds a job a place around the hosts that are down and the jobs that run, and gets daemons up there. */
public final class Placer {
    /** What a job does when it does not fit. A spawn always waits for the slots of other submitted jobs, so this is about its own. */
    public enum WhenFull {
        QUEUE,
        /** A spawn often follows a disconnect from ranks that have yet to exit, so it tries for some seconds. */
        RETRY,
        FAIL
    }

    /**
     * What is to be placed.
     *
     * @param programSizes empty to leave them to the job's options
     * @param fewest how small a job of one program may get if hosts are missing
     * @param few makes a plan of a few ranks, while the job keeps its slots; null for the whole job
     * @param problem goes before the reason why there is no place
     * @param down the hosts that did not start a daemon for it
     * @param lostOnce the hosts that have lost a daemon meanwhile, and get one more try
     */
    private record Attempt(
            List<Integer> programSizes,
            OptionalInt fewest,
            @Nullable Function<Planner, Plan> few,
            String problem,
            Consumer<Plan> done,
            List<Failure> down,
            Set<String> lostOnce) {
        Attempt(
                List<Integer> programSizes,
                OptionalInt fewest,
                @Nullable Function<Planner, Plan> few,
                String problem,
                Consumer<Plan> done) {
            this(programSizes, fewest, few, problem, done, new ArrayList<>(), new HashSet<>());
        }
    }

    private static final String CANNOT_RESTART = "cannot restart: ";
    private static final String KEEP_A_SPARE =
            "To survive the loss of a host, list a spare one and give -n, or let the job shrink with --min-ranks.";
    private static final Duration PAUSE = Duration.ofMillis(100);
    private static final int RETRIES = 50;

    private final Loop loop;
    private final JobMapper mapper;
    private final JobMapper.Client job;
    private final Fleet fleet;
    private final DaemonTable table;
    private final SlotAllocator.Allocation allocation;
    private final WhenFull whenFull;
    private final Consumer<String> sayWaiting;
    private @Nullable Attempt current;
    private Optional<SoftSizes> soft = Optional.empty();
    private @Nullable LostHosts lostHosts;
    private Loop.@Nullable Timer slotWait;
    private boolean waiting;
    private int tries;
    /** Whether the last plan was too large for a host, which no second try changes. */
    private boolean tooLarge;

    public Placer(
            Loop loop,
            JobMapper mapper,
            JobMapper.Client job,
            Fleet fleet,
            SlotAllocator.Allocation allocation,
            WhenFull whenFull,
            Consumer<String> sayWaiting) {
        this.loop = loop;
        this.mapper = mapper;
        this.job = job;
        this.fleet = fleet;
        this.table = fleet.table();
        this.allocation = allocation;
        this.whenFull = whenFull;
        this.sayWaiting = sayWaiting;
    }

    public boolean isWaiting() {
        return waiting;
    }

    /** Says what a job that {@link #isWaiting} waits for. */
    public String lacking() {
        return allocation.lacking();
    }

    /** Places the job for its first launch. A host that the user named for it must be up; one on offer is passed over. */
    public void placeFirst(Optional<SoftSizes> sizes, Consumer<Plan> done) {
        soft = sizes;
        if (mapper.findsOwnHosts()) {
            mapper.mapAlone(this::checkedAhead, plan -> done.accept(checked(plan, Occupancy.NONE, true)));
        } else {
            mapper.whenUpHostsAreKnown(() -> begin(
                    new Attempt(mapper.planner().programSizes(table::machineOf), OptionalInt.empty(), null, "", done)));
        }
    }

    /** Refuses a job that is too large for this machine, before daemons are started for it elsewhere. */
    private boolean checkedAhead(Plan plan) {
        if (plan.hosts().size() > 1) {
            requireRoom(plan, true);
        }
        return true;
    }

    /**
     * Places a job that goes on from an earlier run or has {@code --nnodes}, around the hosts that are down.
     *
     * @param programSizes empty if they are left to the slots
     * @param done gets the plan, and the failures of those hosts
     */
    public void placeResumed(List<Integer> programSizes, OptionalInt fewest, BiConsumer<Plan, List<Failure>> done) {
        mapper.whenUpHostsAreKnown(() -> {
            List<Failure> down = new ArrayList<>();
            List<Integer> sizes = programSizes.isEmpty()
                            && !mapper.findsOwnHosts()
                            && mapper.nodes().isEmpty()
                    ? mapper.planner().programSizes(table::machineOf)
                    : programSizes;
            begin(new Attempt(sizes, fewest, null, "", plan -> done.accept(plan, down), down, new HashSet<>()));
        });
    }

    /** Places all ranks again, or as few as {@code fewest} if there is no room. It replaces a placing that is under way. */
    public void placeAgain(List<Integer> programSizes, OptionalInt fewest, Consumer<Plan> done) {
        soft = Optional.empty();
        begin(new Attempt(programSizes, fewest, null, CANNOT_RESTART, done));
    }

    /** The same for the ranks of which {@code few} makes a plan. */
    public void placeSomeAgain(List<Integer> programSizes, Function<Planner, Plan> few, Consumer<Plan> done) {
        soft = Optional.empty();
        begin(new Attempt(programSizes, OptionalInt.empty(), few, CANNOT_RESTART, done));
    }

    /** Drops the placing that is under way. */
    public void cancel() {
        current = null;
    }

    private void begin(Attempt attempt) {
        current = attempt;
        lostHosts = null;
        job.resume(() -> {
            if (mapper.nodes().isPresent() && attempt.few == null) {
                limitWaitForLostHosts(mapper.nodes().get(), attempt);
            }
            placeOrQueue(attempt);
        });
    }

    /** A dead host takes long to fail, and the others would idle meanwhile. A daemon that comes up late serves the next restart. */
    @SuppressWarnings("ReferenceEquality")
    private void limitWaitForLostHosts(NodeRange nodes, Attempt attempt) {
        LostHosts lost = new LostHosts(nodes, mapper.planner().hosts(), table::hasLostDaemon);
        lostHosts = lost;
        if (lost.anyIsDown()) {
            mapper.planner().hosts().forEach(fleet::dropUnansweredLogin);
            loop.after(
                    mapper.rejoinWait(),
                    () -> job.resume(() -> {
                        lost.stopWaiting();
                        if (attempt == current && !waiting && lost.anyIsDown()) {
                            // The daemons that the first attempt waits for must no longer lead to a launch.
                            current = new Attempt(
                                    attempt.programSizes,
                                    attempt.fewest,
                                    null,
                                    attempt.problem,
                                    attempt.done,
                                    attempt.down,
                                    attempt.lostOnce);
                            placeOrQueue(current);
                        }
                    }));
        }
    }

    private void placeOrQueue(Attempt attempt) {
        int ahead = allocation.jobsAhead();
        if (!tryToPlace(attempt, ahead > 0)) {
            allocation.await(() -> {
                waiting = false;
                job.resume(() -> tryToPlace(attempt, false));
                return !waiting;
            });
            if (allocation.plainSlots() != null) {
                // A plain run would have nothing to say.
                return;
            }
            sayWaiting.accept((whenFull == WhenFull.QUEUE ? "the job" : "a spawn") + " waits for "
                    + allocation.lacking() + " in the DVM" + (ahead == 0 ? "" : ", behind " + ahead + " more"));
        }
    }

    /** Returns false if the job must wait. */
    @SuppressWarnings("ReferenceEquality") // Two attempts may ask for the same.
    private boolean tryToPlace(Attempt attempt, boolean othersWait) {
        if (attempt != current) {
            return true;
        }
        waiting = false;
        Set<String> unreachable = new HashSet<>();
        attempt.down.forEach(failure -> unreachable.add(failure.host()));
        Set<String> doubtful = table.silentHosts();
        doubtful.addAll(unreachable);
        if (lostHosts != null) {
            doubtful = lostHosts.toAvoid(doubtful, unreachable);
        }
        List<Failure> reasons = new ArrayList<>();
        // A silent host is tried only if the others do not suffice, and the job shrinks only if that fails too.
        boolean mayShrink = attempt.fewest.isPresent() && !attempt.programSizes.isEmpty();
        for (int pass = 0; pass < (mayShrink ? 3 : 2); pass++) {
            try {
                List<Integer> sizes = pass < 2 ? attempt.programSizes : mostThatFit(unreachable, attempt);
                waiting = !tryAround(pass == 0 ? doubtful : unreachable, sizes, attempt, othersWait);
                if (!othersWait && allocation.plainSlots() != null) {
                    limitWaitForSlots();
                }
                return !waiting;
            } catch (Refusal e) {
                reasons = new ArrayList<>(attempt.down);
                boolean lacksSpare =
                        attempt.problem.equals(CANNOT_RESTART) && e.getMessage().startsWith("too few slots");
                reasons.add(
                        OtherFailure.of(attempt.problem + e.getMessage() + (lacksSpare ? "\n" + KEEP_A_SPARE : "")));
            }
        }
        if (whenFull == WhenFull.RETRY && !tooLarge && ++tries < RETRIES) {
            loop.after(PAUSE, () -> job.resume(() -> placeOrQueue(attempt)));
        } else {
            job.cannotPlace(reasons);
        }
        return true;
    }

    /** The jobs that hold the slots may be waiting for this one, as the two ends of a pipe do. */
    private void limitWaitForSlots() {
        if (waiting) {
            allocation.passOutlastingJobs();
        }
        if (waiting && slotWait == null) {
            slotWait = loop.after(mapper.slotWait(), () -> job.resume(allocation::giveUpWaiting));
        } else if (!waiting && slotWait != null) {
            slotWait.cancel();
            slotWait = null;
        }
    }

    /** Other jobs are no reason to shrink, since the job can wait for their slots. Refuses if not even the fewest fit. */
    private List<Integer> mostThatFit(Set<String> avoided, Attempt attempt) {
        String range = attempt.fewest.getAsInt() + ":" + attempt.programSizes.getFirst();
        return new SoftSizes(attempt.programSizes, List.of(Optional.of(range)))
                .largest(sizes -> plan(mapper.planner().around(avoided, sizes), Occupancy.NONE))
                .programSizes();
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean tryAround(Set<String> avoided, List<Integer> sizes, Attempt attempt, boolean othersWait) {
        Runnable retry = () -> placeOrQueue(attempt);
        Consumer<List<Failure>> mapAround = failures -> {
            for (Failure failure : failures) {
                // A host whose daemon came up and was lost can start another.
                if (failure.kind() != Failure.Kind.DAEMON_LOST || !attempt.lostOnce.add(failure.host())) {
                    attempt.down.add(failure);
                }
            }
            retry.run();
        };
        Planner planner = mapper.planner().around(avoided, sizes);
        Occupancy others = allocation.others();
        List<Destination> unknown = new ArrayList<>(mapper.hostsToAsk(planner.beside(others)));
        unknown.removeIf(mapper::knowsMachineOf);
        if (!unknown.isEmpty()) {
            mapper.startDaemons(unknown, mapAround, retry);
            return true;
        }
        if (lostHosts != null) {
            // The hosts decide its size, and the slots that other jobs hold do not.
            planner = planner.around(Set.of(), planner.programSizes(table::machineOf));
        }
        Plan plan = attempt.few != null
                ? checked(attempt.few.apply(planner.beside(others)), others, false)
                : wholeJob(planner, others, othersWait);
        if (plan == null) {
            fleet.probe(mapper.planner().hosts(), allocation::reviewQueue);
            return false;
        }
        // Binding can be checked only on hardware that is known. A few ranks hold no slots while their daemons start.
        boolean unchecked = !plan.hosts().stream().allMatch(attempt.few == null ? mapper::knowsMachineOf : table::isUp);
        if (attempt.few == null && plan.hosts().stream().allMatch(table::knowsMachineOf)) {
            allocation.take(plan);
        }
        mapper.startDaemons(plan.hosts(), mapAround, () -> {
            // Another job may have taken the GPUs of a few ranks while a daemon read its topology.
            if (unchecked || (attempt.few != null && !allocation.others().gpus().equals(others.gpus()))) {
                retry.run();
            } else if (attempt == current) {
                current = null;
                attempt.done.accept(plan);
            }
        });
        return true;
    }

    /** Returns null if it has to wait, and refuses if that would not help. */
    private @Nullable Plan wholeJob(Planner planner, Occupancy others, boolean othersWait) {
        if (whenFull != WhenFull.QUEUE) {
            Map<String, Integer> slots = new HashMap<>();
            mapper.hosts().forEach(host -> slots.put(host.name(), host.slots()));
            return allocation.planSpawn(
                    beside -> soft.isPresent()
                            ? soft.get().largest(sizes -> plan(planner.around(Set.of(), sizes), beside))
                            : plan(planner, beside),
                    // A host that is being drained is no longer on offer, and takes no borrower.
                    host -> slots.getOrDefault(host, Integer.MAX_VALUE));
        }
        Plan alone = plan(planner, Occupancy.NONE);
        if (planner.usesGpus()) {
            return allocation.planWithGpus(
                    planner.allowedGpus(table::machineOf), othersWait, beside -> plan(planner, beside));
        }
        PoolSlots plainSlots = allocation.plainSlots();
        if (plainSlots != null && !othersWait && !others.slots().isEmpty()) {
            Optional<Plan> beside = new PlainLayout(alone, others, plainSlots::slotsOf)
                    .find(avoided -> plan(planner.around(avoided, alone.programSizes()), others));
            if (beside.isEmpty() && new PlainLayout(alone, others, plainSlots::overcommittedSlotsOf).fits(alone)) {
                allocation.disregardOthers();
                return alone;
            }
            return beside.orElse(null);
        }
        try {
            return othersWait ? null : others.slots().isEmpty() ? alone : plan(planner, others);
        } catch (Refusal e) {
            return null;
        }
    }

    private Plan plan(Planner planner, Occupancy others) {
        tooLarge = false;
        return checked(planner.beside(others).plan(table::machineOf), others, false);
    }

    /** A daemon would find a lack of room or a fault in the binding too, but only after others had started ranks. */
    private Plan checked(Plan plan, Occupancy others, boolean freshDaemons) {
        requireRoom(plan, freshDaemons);
        if (plan.bindsRanks()) {
            mapper.bind(plan, others);
        }
        return plan;
    }

    private void requireRoom(Plan plan, boolean freshDaemons) {
        Optional<Refusal> noRoom = mapper.checkRoom(plan, freshDaemons);
        tooLarge = noRoom.isPresent();
        if (noRoom.isPresent()) {
            throw noRoom.get();
        }
    }
}
