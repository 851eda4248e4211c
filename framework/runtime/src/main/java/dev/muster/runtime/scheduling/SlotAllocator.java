package dev.muster.runtime.scheduling;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Loop;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.placement.GpuLoad;
import dev.muster.runtime.placement.Occupancy;
import dev.muster.runtime.placement.Plan;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** The slots, CPUs and GPUs that each job holds, and the jobs that wait for some, first come first served, after any spawns. */
public final class SlotAllocator {
    private final Loop loop;
    private final Function<String, Topology> machineOfHost;
    private final Set<Allocation> taken = new LinkedHashSet<>();
    private final LinkedHashMap<Allocation, BooleanSupplier> queue = new LinkedHashMap<>();
    private final SpawnQueue spawns = new SpawnQueue(taken);
    private @Nullable GpuQueue gpuQueue;
    private long submitted;
    private Runnable whenFreed = () -> {};
    private boolean reviewPosted;

    public SlotAllocator(Loop loop, Function<String, Topology> machineOfHost) {
        this.loop = loop;
        this.machineOfHost = machineOfHost;
    }

    public Allocation newAllocation() {
        return new Allocation(submitted++, null);
    }

    /** Returns that of a job which is not admitted {@link Admission#IN_TURN}. */
    public Allocation newPlainAllocation(PoolSlots slots, boolean atOnce) {
        Allocation allocation = newAllocation();
        allocation.plainSlots = slots;
        allocation.heedsOthers = !atOnce;
        return allocation;
    }

    public void whenFreed(Runnable listener) {
        whenFreed = listener;
    }

    public boolean anyJobWaits() {
        return !queue.isEmpty();
    }

    public Occupancy all() {
        return sum(_ -> true);
    }

    /** Lets those at the head of the queue try again. */
    public void review() {
        if (!reviewPosted && queue.size() + spawns.size() > 0) {
            reviewPosted = true;
            loop.post(this::admit);
        }
    }

    private void admit() {
        reviewPosted = false;
        if (spawns.size() > 0) {
            spawns.admit();
        }
        while (spawns.size() == 0 && !queue.isEmpty()) {
            Map.Entry<Allocation, BooleanSupplier> first = queue.pollFirstEntry();
            if (!first.getValue().getAsBoolean()) {
                queue.putFirst(first.getKey(), first.getValue());
                if (gpuQueue != null) {
                    gpuQueue.admitBehindFirst();
                }
                return;
            }
        }
    }

    private Occupancy sum(Predicate<Allocation> counts) {
        Occupancy sum = new Occupancy(new HashMap<>(), new HashMap<>(), new HashMap<>());
        for (Allocation allocation : taken) {
            if (counts.test(allocation)) {
                allocation
                        .holding()
                        .slots()
                        .forEach((host, slots) -> sum.slots().merge(host, slots, Integer::sum));
                allocation.holding().cpus().forEach((host, cpus) -> sum.cpus().merge(host, cpus, Ranges::union));
                for (Map.Entry<String, GpuLoad> held :
                        allocation.holding().gpus().entrySet()) {
                    sum.gpus().merge(held.getKey(), held.getValue(), GpuLoad::plus);
                }
            }
        }
        return sum;
    }

    /** The slots, CPUs and GPUs of one job. */
    public final class Allocation {
        private final long turn;
        private final @Nullable Allocation parent;
        private Set<Allocation> lenders = Set.of();
        private @Nullable PoolSlots plainSlots;

        /** Whether other submitted jobs count for it. It counts for them in any case. */
        private boolean heedsOthers = true;

        /** Whether it has outlasted another job's whole wait, as a server in the background does. */
        private boolean outlasting;

        private boolean heedsOutlasting = true;
        private boolean waited;
        private @Nullable Plan plan;
        private Occupancy neighbours = Occupancy.NONE;
        private @Nullable Occupancy holding;
        private Ranges vacated = Ranges.NONE;
        private GpuQueue.@Nullable Claim claim;

        private Allocation(long turn, @Nullable Allocation parent) {
            this.turn = turn;
            this.parent = parent;
        }

        /** Returns the allocation for a job that this one spawns. */
        public Allocation newChild() {
            Allocation child = new Allocation(turn, this);
            // In a plain run a spawn waits for no other job.
            child.heedsOthers = heedsOthers && plainSlots == null;
            return child;
        }

        /** The slots of each host, if the job is to have the layout of a plain run. */
        @Nullable
        PoolSlots plainSlots() {
            return plainSlots;
        }

        /** From now on the job is placed as if the hosts were idle. */
        void disregardOthers() {
            heedsOthers = false;
        }

        /** The same at the end of its longest wait. No later plain job need wait for those that have run all that time. */
        void giveUpWaiting() {
            disregardOthers();
            taken.forEach(other -> other.outlasting = true);
            review();
        }

        /** Has a job that found no room try again without the outlasting jobs. One with GPUs would take theirs, and waits on. */
        void passOutlastingJobs() {
            if (heedsOutlasting && claim == null && taken.stream().anyMatch(other -> other.outlasting)) {
                heedsOutlasting = false;
                // The job may not be in the queue yet.
                loop.post(SlotAllocator.this::review);
            }
        }

        /** How many jobs were submitted before this one. The jobs that it spawns have the same turn. */
        long turn() {
            return turn;
        }

        Optional<Allocation> parent() {
            return Optional.ofNullable(parent);
        }

        boolean hasWaited() {
            return waited;
        }

        /** What the other jobs hold, and have not lent to this one. */
        Occupancy others() {
            return besideLoansOf(lenders);
        }

        /** What the other jobs hold once these have lent their slots. No GPU is lent, since a waiting rank's data fills it. */
        Occupancy besideLoansOf(Set<Allocation> some) {
            Occupancy rest = heldBy(other -> !some.contains(other));
            return some.isEmpty()
                    ? rest
                    : new Occupancy(rest.slots(), rest.cpus(), heldBy(_ -> true).gpus());
        }

        /**
         * Returns the plan that {@code place} makes for a job that has GPUs, or null if that has to wait.
         *
         * @param allowed by host, the GPUs that the job may use
         */
        @Nullable
        Plan planWithGpus(Map<String, Ranges> allowed, boolean othersWait, Function<Occupancy, Plan> place) {
            if (gpuQueue == null) {
                gpuQueue = new GpuQueue(queue);
            }
            Optional<Occupancy> beside = Optional.of(others());
            if (heedsOthers && (othersWait || queue.containsKey(this))) {
                beside = spawns.size() > 0 ? Optional.empty() : gpuQueue.withClaimsAhead(this, allowed, beside.get());
            }
            try {
                claim = gpuQueue.claim(allowed, false);
                return beside.isPresent() ? place.apply(beside.get()) : null;
            } catch (Refusal e) {
                claim = gpuQueue.claim(
                        allowed,
                        !SpawnQueue.fits(
                                place,
                                new Occupancy(
                                        Map.of(), Map.of(), beside.orElseThrow().gpus())));
                return null;
            }
        }

        /** It is null unless the job has GPUs. */
        GpuQueue.@Nullable Claim claim() {
            return claim;
        }

        /** Says what it lacked at its last try. */
        String lacking() {
            return claim != null && claim.lacksGpus() ? "free GPUs" : "free slots";
        }

        /** What those of the other jobs hold that pass the test. */
        Occupancy heldBy(Predicate<Allocation> test) {
            return sum(other -> !other.equals(this) && heeds(other) && test.test(other));
        }

        private boolean heeds(Allocation other) {
            return other.turn == turn || (heedsOthers && (heedsOutlasting || !other.outlasting));
        }

        /**
         * Returns the plan that {@code place} makes for a spawned job, or null if that has to wait. It refuses if that would not help.
         *
         * @param slots gives the number of slots of a host
         */
        @Nullable
        Plan planSpawn(Function<Occupancy, Plan> place, ToIntFunction<String> slots) {
            Optional<Set<Allocation>> found = spawns.lendersFor(this, place, slots);
            lenders = found.orElse(Set.of());
            return found.isPresent() ? place.apply(others()) : null;
        }

        /** What the others held when this job took its place, and so what its ranks are bound around. */
        public Occupancy neighbours() {
            return neighbours;
        }

        /** How many jobs wait whose turn comes first. None does for a spawn, or for a job that holds slots. */
        int jobsAhead() {
            return plan != null || parent != null || !heedsOthers ? 0 : queue.size() + spawns.size();
        }

        void reviewQueue() {
            review();
        }

        void take(Plan placed) {
            neighbours = others();
            vacated = Ranges.NONE;
            move(placed);
        }

        /** Some ranks have moved, and the others keep their CPUs. */
        public void move(Plan placed) {
            if (plan != null && !placed.places().isEmpty()) {
                // The job may have left GPUs that another waits for.
                review();
            }
            plan = placed;
            holding = null;
            taken.add(this);
        }

        /** These ranks are gone for good, so their slots and GPUs are free. Their CPUs stay the job's. */
        public void vacate(Ranges ranks) {
            vacated = vacated.union(ranks);
            holding = null;
            review();
        }

        /** {@code attempt} says whether the wait is over. A job that held slots goes to the front. */
        void await(BooleanSupplier attempt) {
            boolean hasRun = plan != null;
            release();
            waited = true;
            if (parent != null) {
                spawns.add(this, attempt);
                // Its parent now has slots to lend.
                review();
            } else if (hasRun) {
                queue.putFirst(this, attempt);
            } else {
                queue.put(this, attempt);
            }
        }

        public void release() {
            boolean freed = taken.remove(this);
            plan = null;
            lenders = Set.of();
            if (queue.remove(this) != null || spawns.remove(this) || freed) {
                review();
                whenFreed.run();
            }
        }

        /** Worked out only when another job asks. */
        private Occupancy holding() {
            if (holding == null) {
                Plan placed = requireNonNull(plan);
                holding = new Occupancy(new HashMap<>(), new HashMap<>(), new HashMap<>());
                for (int node = 0; node < placed.hosts().size(); node++) {
                    String host = placed.hosts().get(node).name();
                    holding.slots()
                            .put(
                                    host,
                                    Ranges.of(placed.map().ranksOn(node))
                                            .without(vacated)
                                            .size());
                    if (!placed.places().isEmpty()) {
                        holding.gpus().put(host, placed.gpusOn(node, vacated));
                    }
                    Topology machine = machineOfHost.apply(host);
                    if (!machine.isFull() && placed.binding().needsFullTopology()) {
                        // The job is placed again once the host's daemon has read that.
                        continue;
                    }
                    for (Ranges cpus : placed.cpusOn(node, machine, neighbours.cpusOn(host))) {
                        holding.cpus().merge(host, cpus, Ranges::union);
                    }
                }
            }
            return holding;
        }
    }
}
