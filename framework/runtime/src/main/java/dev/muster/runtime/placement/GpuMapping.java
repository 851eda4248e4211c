package dev.muster.runtime.placement;

import static java.util.Objects.requireNonNull;

import dev.muster.core.HostList;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.errmgr.Failure;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.binding.GpusPerRank;
import dev.muster.runtime.gpus.RankPlace;
import dev.muster.runtime.summary.Summary;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The GPUs of a job's hosts while it is mapped: how many ranks each host has GPUs for, and then which each rank gets. */
final class GpuMapping {
    /**
     * One host of a program that has no room.
     *
     * @param taken the ranks of earlier programs
     * @param slots how many more ranks its slots allow
     * @param wanted the most ranks that the policy puts there
     */
    record Demand(int index, int taken, int slots, int wanted) {}

    private final JobHosts pool;
    private final GpusPerRank request;
    private final Occupancy others;
    private final boolean pooled;
    private final Map<String, FreeGpus> free = new LinkedHashMap<>();
    private final int[] room;
    private final BitSet passedOver = new BitSet();
    private final Map<String, List<String>> hostsByIdleness = new LinkedHashMap<>();
    private boolean lacksSlots;
    private int lastTooSmall = -1;

    GpuMapping(
            JobHosts pool,
            GpusPerRank request,
            Occupancy others,
            boolean pooled,
            Function<String, Topology> machineOfHost) {
        this.pool = pool;
        this.request = request;
        this.others = others;
        this.pooled = pooled;
        room = new int[pool.hosts().size()];
        for (int index : pool.usable().stream().toArray()) {
            String host = name(index);
            free.put(host, FreeGpus.on(host, machineOfHost.apply(host), request, others.gpusOn(host)));
            room[index] = on(index).room();
        }
    }

    private String name(int index) {
        return pool.hosts().get(index).name();
    }

    private FreeGpus on(int index) {
        return requireNonNull(free.get(name(index)));
    }

    /** How many of the job's ranks can have GPUs on the host. */
    int room(int index) {
        return passedOver.get(index) ? 0 : room[index];
    }

    /** Returns the hosts that {@code --nnodes} leaves, which are those with most room. */
    JobHosts roomiest(NodeRange nodes) {
        return pool.within(nodes, share -> -room[share.index()]);
    }

    /** By host, the GPUs that the job may use, whoever holds them. */
    Map<String, Ranges> allowed() {
        Map<String, Ranges> allowed = new HashMap<>();
        free.forEach((host, gpus) -> allowed.put(host, gpus.node().ids()));
        return allowed;
    }

    /** Notes that the policy wanted more ranks on the host than it has room for. */
    void tooSmall(int index) {
        lastTooSmall = index;
    }

    /** Gives the host that was last too small no rank from now on. Returns false if that changes nothing. */
    boolean passOverTooSmall() {
        boolean changes = lastTooSmall >= 0 && room(lastTooSmall) > 0;
        if (changes) {
            passedOver.set(lastTooSmall);
        }
        return changes;
    }

    /** Returns the refusal of a program that wants so many ranks on these hosts, with the GPUs of each. */
    Refusal shortage(long ranks, List<Demand> hosts) {
        Map<String, List<String>> hostsByDescription = new LinkedHashMap<>();
        long fit = 0;
        int gpus = 0;
        boolean slotsLimit = false;
        for (Demand host : hosts) {
            int left = Math.max(0, room[host.index] - host.taken);
            fit += Math.min(left, Math.min(host.slots, host.wanted));
            gpus += on(host.index).node().count();
            slotsLimit |= host.slots < left;
            String description = on(host.index).describe()
                    + (host.taken > 0
                            ? ", which also serve " + SlotShortage.counted(host.taken, "rank") + " of earlier programs"
                            : "")
                    + (host.slots < left ? ", but " + SlotShortage.counted(host.slots, "free slot") : "");
            hostsByDescription
                    .computeIfAbsent(description, _ -> new ArrayList<>())
                    .add(name(host.index));
        }
        return new Refusal(
                "too few GPUs: " + SlotShortage.counted(ranks, "rank") + " to place with --gpus-per-rank " + request
                        + ", and room for " + fit + lines(hostsByDescription),
                gpus == 0
                        ? "Name hosts that have GPUs, or drop --gpus-per-rank."
                        : "Ask for fewer ranks, " + (slotsLimit ? "give the hosts more slots, " : "")
                                + "name more hosts, or let ranks share a GPU with --gpus-per-rank 1/"
                                + 2L * request.ranks() + ".");
    }

    /** Notes what a host's ranks leave unused, where the GPUs were to decide their number. */
    void noteUnused(int index, int ranks) {
        long used = request.neededBy(ranks);
        if (used < on(index).node().count() || ranks < room[index] || ranks == 0) {
            boolean bySlots = ranks < room[index];
            lacksSlots |= bySlots;
            String description = on(index).describe() + " and " + SlotShortage.counted(ranks, "rank")
                    + (bySlots ? ", for lack of slots" : "");
            hostsByIdleness.computeIfAbsent(description, _ -> new ArrayList<>()).add(name(index));
        }
    }

    /** Tells the user of what {@link #noteUnused} has found. */
    Optional<String> unused() {
        return hostsByIdleness.isEmpty()
                ? Optional.empty()
                : Optional.of("with --gpus-per-rank " + request + ", some hosts are not fully used"
                        + lines(hostsByIdleness)
                        + (lacksSlots ? "\nTo use all their GPUs, give them more slots or add --oversubscribe." : ""));
    }

    private static String lines(Map<String, List<String>> hostsByDescription) {
        StringBuilder lines = new StringBuilder();
        hostsByDescription.forEach((description, names) -> lines.append("\n  ")
                .append(HostList.of(names))
                .append(names.size() > 1 && !description.startsWith("no ") ? ": each " : ": ")
                .append(description));
        return lines.toString();
    }

    /** Returns the plan with each rank's GPUs and CPUs, or refuses for all hosts that cannot bind theirs. */
    Plan assign(Plan plan) {
        Map<Integer, RankPlace> places = new HashMap<>();
        Summary refusals = new Summary();
        for (int node = 0; node < plan.hosts().size(); node++) {
            String host = plan.hosts().get(node).name();
            int[] ranks = plan.map().ranksOn(node);
            try {
                List<RankPlace> own = requireNonNull(free.get(host))
                        .place(plan.binding().on(host), ranks, plan.pinned(), others.cpusOn(host), pooled);
                for (int i = 0; i < ranks.length; i++) {
                    places.put(ranks[i], own.get(i));
                }
            } catch (Refusal e) {
                refusals.add(Failure.of(e, host));
            }
        }
        if (refusals.exitStatus() != 0) {
            throw refusals.asRefusal();
        }
        return plan.with(places);
    }
}
