package dev.muster.runtime.scheduling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Refusal;
import dev.muster.core.TaskMap;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.binding.Binding;
import dev.muster.runtime.placement.Destination;
import dev.muster.runtime.placement.Moves;
import dev.muster.runtime.placement.Occupancy;
import dev.muster.runtime.placement.Plan;
import dev.muster.runtime.scheduling.SlotAllocator.Allocation;
import dev.muster.testkit.VirtualLoop;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

/** Jobs that spawn, on two hosts of four slots. */
class SpawnQueueTest {
    private static final List<String> HOSTS = List.of("a", "b");
    private static final int SLOTS = 4;

    private final VirtualLoop loop = new VirtualLoop();
    private final SlotAllocator slots = new SlotAllocator(loop, _ -> Topology.uniform(1, SLOTS, 1));
    private final Set<Allocation> placed = new HashSet<>();

    private static Plan plan(int ranks, Occupancy others) {
        List<Destination> hosts = new ArrayList<>();
        int[] nodeOfRank = new int[ranks];
        int rank = 0;
        for (String host : HOSTS) {
            int first = rank;
            while (rank < ranks && rank - first < SLOTS - others.slotsOn(host)) {
                nodeOfRank[rank++] = hosts.size();
            }
            if (rank > first) {
                hosts.add(new Destination(host, null, false, ""));
            }
        }
        if (rank < ranks) {
            throw new Refusal("too few slots", "Ask for fewer.");
        }
        return new Plan(
                hosts, TaskMap.of(nodeOfRank), List.of(ranks), 2 * SLOTS, Binding.DEFAULT, Map.of(), Moves.NONE);
    }

    private boolean take(Allocation job, Plan plan) {
        job.take(plan);
        return placed.add(job);
    }

    private Allocation submit(int ranks) {
        Allocation job = slots.newAllocation();
        BooleanSupplier attempt = () -> {
            try {
                return take(job, plan(ranks, job.others()));
            } catch (Refusal e) {
                return false;
            }
        };
        if (job.jobsAhead() > 0 || !attempt.getAsBoolean()) {
            job.await(attempt);
        }
        return job;
    }

    private Allocation spawn(Allocation parent, int ranks) {
        Allocation child = parent.newChild();
        BooleanSupplier attempt = () -> {
            Plan plan = child.planSpawn(others -> plan(ranks, others), _ -> SLOTS);
            return plan != null && take(child, plan);
        };
        if (!attempt.getAsBoolean()) {
            child.await(attempt);
        }
        loop.settle();
        return child;
    }

    private void end(List<Allocation> jobs) {
        for (Allocation job : jobs) {
            placed.remove(job);
            job.release();
        }
        loop.settle();
    }

    @Test
    void aSpawnWaitsForOtherJobsAndNoNewJobTakesTheirSlots() {
        Allocation parent = submit(1);
        Allocation small = submit(2);
        Allocation large = submit(5);
        Allocation queued = submit(1);
        Allocation child = spawn(parent, 6);
        end(List.of(small));
        Allocation late = submit(1);
        assertThat(placed).containsOnly(parent, large);
        end(List.of(large));
        assertThat(placed).containsOnly(parent, child, queued).doesNotContain(late);
    }

    @Test
    void aSpawnThatIsEndedWhileItWaitsLetsTheQueueGoOn() {
        Allocation parent = submit(1);
        submit(6);
        Allocation child = spawn(parent, 2);
        Allocation next = submit(1);
        assertThat(placed).doesNotContain(child, next);
        end(List.of(child));
        assertThat(placed).contains(next);
    }

    @Test
    void aSpawnThatCanNeverFitIsRefusedAtOnce() {
        Allocation parent = submit(2);
        submit(6);
        assertThatThrownBy(() -> spawn(parent, 7)).hasMessageContaining("too few slots");
    }

    @Test
    void aParentThatWaitsLendsItsSlotsThoughAnotherJobNeverEnds() {
        Allocation first = submit(2);
        Allocation second = submit(2);
        submit(4);
        Allocation waits = spawn(first, 2);
        Allocation borrows = spawn(second, 2);
        assertThat(placed).contains(borrows).doesNotContain(waits);
        end(List.of(second, borrows));
        assertThat(placed).contains(waits);
    }

    @Test
    void aParentGoesOnOnlyWhenItsOwnSlotsAreBack() {
        Allocation lender = submit(4);
        Allocation second = submit(2);
        Allocation other = submit(2);
        Allocation waits = spawn(lender, 1);
        Allocation borrows = spawn(second, 4);
        end(List.of(other));
        assertThat(placed).contains(borrows).doesNotContain(waits);
        end(List.of(borrows));
        assertThat(placed).contains(waits);
    }

    @Test
    void jobsThatEachWantMoreWorkersDoNotWaitForEachOther() {
        Allocation first = submit(1);
        Allocation second = submit(1);
        Allocation firstWorkers = spawn(first, 3);
        spawn(second, 3);
        Allocation more = spawn(first, 4);
        assertThat(placed).contains(firstWorkers).doesNotContain(more);
        assertThat(placed).contains(spawn(second, 4)).doesNotContain(more);
    }

    /** Each job spawns up to three times, from any of its parts, and keeps all slots to its end. */
    @Test
    void everyBatchEndsAndJobsThatDoNotWaitNeverShareASlot() {
        for (int seed = 0; seed < 200; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            List<List<Allocation>> jobs = new ArrayList<>();
            for (int job = 0; job < 20; job++) {
                jobs.add(new ArrayList<>(List.of(submit(random.nextInt(1, 3)))));
            }
            while (!jobs.isEmpty()) {
                List<List<Allocation>> working =
                        jobs.stream().filter(placed::containsAll).toList();
                assertThat(working).as("seed %d", seed).isNotEmpty();
                Occupancy busy =
                        slots.newAllocation().heldBy(holder -> working.stream().anyMatch(job -> job.contains(holder)));
                assertThat(busy.slots().values()).as("seed %d", seed).allMatch(ranks -> ranks <= SLOTS);

                List<Allocation> job = working.get(random.nextInt(working.size()));
                if (job.size() < 4 && random.nextInt(4) > 0) {
                    job.add(spawn(job.get(random.nextInt(job.size())), random.nextInt(1, 3)));
                } else {
                    jobs.remove(job);
                    end(job);
                }
            }
        }
    }
}
