package dev.muster.runtime.scheduling;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Loop;
import dev.muster.core.Ranges;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.placement.Occupancy;
import dev.muster.runtime.placement.Plan;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The slots and CPUs that each job holds, and the jobs that wait for some, first come first served. */
public final class SlotAllocator {
    private final Loop loop;
    private final Function<String, Topology> machineOfHost;
    private final Set<Allocation> taken = new LinkedHashSet<>();
    private final LinkedHashMap<Allocation, BooleanSupplier> queue = new LinkedHashMap<>();
    private Runnable whenFreed = () -> {};
    private boolean reviewPosted;

    public SlotAllocator(Loop loop, Function<String, Topology> machineOfHost) {
        this.loop = loop;
        this.machineOfHost = machineOfHost;
    }

    public Allocation newAllocation() {
        return new Allocation();
    }

    public void whenFreed(Runnable listener) {
        whenFreed = listener;
    }

    public Occupancy all() {
        return without(null);
    }

    /** Lets those at the head of the queue try again. */
    public void review() {
        if (!reviewPosted && !queue.isEmpty()) {
            reviewPosted = true;
            loop.post(this::admit);
        }
    }

    private void admit() {
        reviewPosted = false;
        while (!queue.isEmpty()) {
            Map.Entry<Allocation, BooleanSupplier> first = queue.pollFirstEntry();
            if (!first.getValue().getAsBoolean()) {
                queue.putFirst(first.getKey(), first.getValue());
                return;
            }
        }
    }

    private Occupancy without(@Nullable Allocation own) {
        Occupancy sum = new Occupancy(new HashMap<>(), new HashMap<>());
        for (Allocation allocation : taken) {
            if (!allocation.equals(own)) {
                allocation
                        .holding()
                        .slots()
                        .forEach((host, slots) -> sum.slots().merge(host, slots, Integer::sum));
                allocation.holding().cpus().forEach((host, cpus) -> sum.cpus().merge(host, cpus, Ranges::union));
            }
        }
        return sum;
    }

    /** The slots and CPUs of one job. */
    public final class Allocation {
        private @Nullable Plan plan;
        private Occupancy neighbours = Occupancy.NONE;
        private @Nullable Occupancy holding;
        private Ranges vacated = Ranges.NONE;

        Occupancy others() {
            return without(this);
        }

        /** What the others held when this job took its place, and so what its ranks are bound around. */
        public Occupancy neighbours() {
            return neighbours;
        }

        /** How many jobs wait whose turn comes first. None does for a job that holds slots. */
        int jobsAhead() {
            return plan != null ? 0 : queue.size();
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
            plan = placed;
            holding = null;
            taken.add(this);
        }

        /** These ranks are gone for good, so their slots are free. Their CPUs stay the job's. */
        public void vacate(Ranges ranks) {
            vacated = vacated.union(ranks);
            holding = null;
            review();
        }

        /** {@code attempt} says whether the wait is over. A job that held slots goes to the front. */
        void await(BooleanSupplier attempt) {
            boolean hasRun = plan != null;
            release();
            if (hasRun) {
                queue.putFirst(this, attempt);
            } else {
                queue.put(this, attempt);
            }
        }

        public void release() {
            boolean freed = taken.remove(this);
            plan = null;
            if (queue.remove(this) != null || freed) {
                review();
                whenFreed.run();
            }
        }

        /** Worked out only when another job asks. */
        private Occupancy holding() {
            if (holding == null) {
                Plan placed = requireNonNull(plan);
                holding = new Occupancy(new HashMap<>(), new HashMap<>());
                for (int node = 0; node < placed.hosts().size(); node++) {
                    String host = placed.hosts().get(node).name();
                    holding.slots()
                            .put(
                                    host,
                                    Ranges.of(placed.map().ranksOn(node))
                                            .without(vacated)
                                            .size());
                    for (Ranges cpus : placed.cpusOn(node, machineOfHost.apply(host), neighbours.cpusOn(host))) {
                        holding.cpus().merge(host, cpus, Ranges::union);
                    }
                }
            }
            return holding;
        }
    }
}
