package dev.muster.sim;

import dev.muster.sim.cluster.SimNode;
import dev.muster.sim.cluster.Violation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Judges a DVM's use of GPUs by what its ranks find in their variables, and by nothing that the head knows. */
final class GpuChecker {
    /** A GPU is counted in sixths, which halves and thirds make up. */
    static final int WHOLE = 6;

    private record Gpu(String host, int number) {}

    /** One job, whose ranks each want that many sixths of the GPUs in its list. */
    static final class Demand {
        final int ranks;
        final int sixths;
        final List<Integer> list;

        /** Where each rank last started. A job keeps those GPUs until it ends. */
        private final Map<Integer, List<Gpu>> held = new HashMap<>();

        boolean ended;

        Demand(int ranks, int sixths, List<Integer> list) {
            this.ranks = ranks;
            this.sixths = sixths;
            this.list = list;
        }

        boolean hasStarted() {
            return !held.isEmpty();
        }

        private int ofEachGpu() {
            return Math.min(sixths, WHOLE);
        }
    }

    /** One process of a rank. */
    static final class Use {
        private final Demand job;
        private final SimNode daemon;
        private final List<Gpu> gpus;
        boolean exited;

        private Use(Demand job, SimNode daemon, List<Gpu> gpus) {
            this.job = job;
            this.daemon = daemon;
            this.gpus = gpus;
        }
    }

    private final Map<String, Integer> gpusOfHost;
    private final List<Demand> jobs = new ArrayList<>();
    private final List<Use> uses = new ArrayList<>();

    GpuChecker(Map<String, Integer> gpusOfHost) {
        this.gpusOfHost = gpusOfHost;
    }

    void submitted(Demand job) {
        jobs.add(job);
    }

    Use started(Demand job, int rank, SimNode daemon, List<Integer> numbers) {
        List<Gpu> gpus =
                numbers.stream().map(number -> new Gpu(daemon.host, number)).toList();
        if (Set.copyOf(gpus).size() != Math.ceilDiv(job.sixths, WHOLE)
                || !allowed(job, daemon.host).containsAll(gpus)) {
            throw new Violation("a rank that wants " + job.sixths + " sixths of " + job.list + " got " + gpus);
        }
        uses.removeIf(use -> use.exited || use.daemon.wasKilled());
        uses.add(new Use(job, daemon, gpus));
        for (Gpu gpu : gpus) {
            if (uses.stream()
                            .filter(use -> use.gpus.contains(gpu))
                            .mapToInt(use -> use.job.ofEachGpu())
                            .sum()
                    > WHOLE) {
                throw new Violation(gpu + " is over-allocated");
            }
        }
        job.held.put(rank, gpus);
        return uses.getLast();
    }

    boolean fitsAlone(Demand job) {
        return fits(job, Map.of(), Set.of());
    }

    /** Returns a job that has not started, though it fits into idle GPUs which no job that waits before it may use. */
    Optional<Demand> needlessWaiter() {
        Map<Gpu, Integer> load = new HashMap<>();
        for (Demand job : jobs) {
            if (!job.ended) {
                job.held.values().forEach(gpus -> gpus.forEach(gpu -> load.merge(gpu, job.ofEachGpu(), Integer::sum)));
            }
        }
        Set<Gpu> spokenFor = new HashSet<>();
        for (Demand job : jobs) {
            if (!job.ended && !job.hasStarted()) {
                if (fits(job, load, spokenFor) || !fitsAlone(job)) {
                    return Optional.of(job);
                }
                gpusOfHost.keySet().forEach(host -> spokenFor.addAll(allowed(job, host)));
            }
        }
        return Optional.empty();
    }

    private boolean fits(Demand job, Map<Gpu, Integer> load, Set<Gpu> spokenFor) {
        int ranks = 0;
        for (String host : gpusOfHost.keySet()) {
            int parts = allowed(job, host).stream()
                    .filter(gpu -> !spokenFor.contains(gpu))
                    .mapToInt(gpu -> Math.max(0, WHOLE - load.getOrDefault(gpu, 0)) / job.ofEachGpu())
                    .sum();
            ranks += parts / Math.ceilDiv(job.sixths, WHOLE);
        }
        return ranks >= job.ranks;
    }

    private List<Gpu> allowed(Demand job, String host) {
        List<Gpu> allowed = new ArrayList<>();
        for (int number = 0; number < gpusOfHost.getOrDefault(host, 0); number++) {
            if (job.list.isEmpty() || job.list.contains(number)) {
                allowed.add(new Gpu(host, number));
            }
        }
        return allowed;
    }
}
