package dev.muster.runtime;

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
final class Seats {
    private final Loop loop;
    private final Function<String, Topology> machineOfHost;
    private final Set<Seat> taken = new LinkedHashSet<>();
    private final LinkedHashMap<Seat, BooleanSupplier> queue = new LinkedHashMap<>();
    private Runnable whenFreed = () -> {};
    private boolean reviewPosted;

    Seats(Loop loop, Function<String, Topology> machineOfHost) {
        this.loop = loop;
        this.machineOfHost = machineOfHost;
    }

    Seat newSeat() {
        return new Seat();
    }

    void whenFreed(Runnable listener) {
        whenFreed = listener;
    }

    Occupancy all() {
        return without(null);
    }

    int waiting() {
        return queue.size();
    }

    /** Lets those at the head of the queue try again. */
    void review() {
        if (!reviewPosted && !queue.isEmpty()) {
            reviewPosted = true;
            loop.post(this::admit);
        }
    }

    private void admit() {
        reviewPosted = false;
        while (!queue.isEmpty()) {
            Map.Entry<Seat, BooleanSupplier> first = queue.pollFirstEntry();
            if (!first.getValue().getAsBoolean()) {
                queue.putFirst(first.getKey(), first.getValue());
                return;
            }
        }
    }

    private Occupancy without(@Nullable Seat own) {
        Occupancy sum = new Occupancy(new HashMap<>(), new HashMap<>());
        for (Seat seat : taken) {
            if (!seat.equals(own)) {
                seat.holding().slots().forEach((host, slots) -> sum.slots().merge(host, slots, Integer::sum));
                seat.holding().cpus().forEach((host, cpus) -> sum.cpus().merge(host, cpus, Ranges::union));
            }
        }
        return sum;
    }

    /** One job's place. */
    final class Seat {
        private @Nullable Plan plan;
        private Occupancy neighbours = Occupancy.NONE;
        private @Nullable Occupancy holding;

        Occupancy others() {
            return without(this);
        }

        /** What the others held when this job took its place, and so what its ranks are bound around. */
        Occupancy neighbours() {
            return neighbours;
        }

        boolean isTaken() {
            return plan != null;
        }

        void take(Plan placed) {
            neighbours = others();
            move(placed);
        }

        /** Some ranks have moved, and the others keep their CPUs. */
        void move(Plan placed) {
            plan = placed;
            holding = null;
            taken.add(this);
        }

        /** {@code attempt} says whether the wait is over. A job that has run already goes first. */
        void await(BooleanSupplier attempt) {
            boolean hasRun = isTaken();
            leave();
            if (hasRun) {
                queue.putFirst(this, attempt);
            } else {
                queue.put(this, attempt);
            }
        }

        void leave() {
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
                    holding.slots().put(host, placed.map().ranksOn(node).length);
                    for (Ranges cpus : placed.cpusOn(node, machineOfHost.apply(host), neighbours.cpusOn(host))) {
                        holding.cpus().merge(host, cpus, Ranges::union);
                    }
                }
            }
            return holding;
        }
    }
}
