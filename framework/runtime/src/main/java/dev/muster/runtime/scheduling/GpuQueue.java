package dev.muster.runtime.scheduling;

import dev.muster.core.Ranges;
import dev.muster.runtime.placement.GpuLoad;
import dev.muster.runtime.placement.Occupancy;
import dev.muster.runtime.scheduling.SlotAllocator.Allocation;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Lets a job pass those that wait for GPUs, onto GPUs that none of them may use. Jobs differ in that by their hosts and their lists
 * of visible GPUs.
 *
 * <p>No job starves. Nobody behind it takes a GPU that it may use, and once enough of those are free, nobody passes it.
 */
final class GpuQueue {
    /** What a job waits for: by host, the GPUs that it may use, and whether too few of them were free at its last try. */
    record Claim(Map<String, Ranges> gpus, boolean lacksGpus) {}

    private final Map<Allocation, BooleanSupplier> queue;

    /** Equal sets are one object, so that a long queue of like jobs is quick to go through. */
    private final Map<Map<String, Ranges>, Map<String, Ranges>> distinct = new HashMap<>();

    /** {@code queue} is the allocator's own, in order. */
    GpuQueue(Map<Allocation, BooleanSupplier> queue) {
        this.queue = queue;
    }

    Claim claim(Map<String, Ranges> gpus, boolean lacksGpus) {
        if (queue.isEmpty()) {
            distinct.clear();
        }
        return new Claim(distinct.computeIfAbsent(gpus, _ -> gpus), lacksGpus);
    }

    /** Returns {@code held} with the GPUs that the jobs ahead may use, or nothing if one of those cannot be passed. */
    Optional<Occupancy> withClaimsAhead(Allocation job, Map<String, Ranges> wanted, Occupancy held) {
        Map<String, GpuLoad> gpus = new HashMap<>(held.gpus());
        Set<Map<String, Ranges>> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Allocation ahead : queue.keySet()) {
            Claim claim = ahead.claim();
            if (ahead.equals(job)) {
                break;
            } else if (claim == null || (!seen.contains(claim.gpus) && !claim.lacksGpus)) {
                return Optional.empty();
            } else if (seen.add(claim.gpus)) {
                claim.gpus.forEach((host, ids) -> gpus.merge(host, GpuLoad.reserving(ids), GpuLoad::plus));
                if (claim.gpus.equals(wanted)) {
                    break;
                }
            }
        }
        return Optional.of(new Occupancy(held.slots(), held.cpus(), gpus));
    }

    /** Lets those try that are behind the first of the queue, which has just tried in vain. */
    void admitBehindFirst() {
        if (distinct.size() < 2) {
            return;
        }
        Set<Map<String, Ranges>> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Allocation job : List.copyOf(queue.keySet())) {
            BooleanSupplier attempt = queue.get(job);
            Claim claim = job.claim();
            if (attempt == null || (claim != null && seen.contains(claim.gpus))) {
                continue;
            }
            if (claim != null && !seen.isEmpty() && attempt.getAsBoolean()) {
                queue.remove(job, attempt);
                continue;
            }
            claim = job.claim();
            if (claim == null || !claim.lacksGpus) {
                return;
            }
            seen.add(claim.gpus);
        }
    }
}
