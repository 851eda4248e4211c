package dev.muster.runtime.placement;

import dev.muster.core.Refusal;
import dev.muster.core.TaskMap;
import dev.muster.ras.Host;
import dev.muster.rmaps.CpuSlots;
import dev.muster.rmaps.Mapper;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.binding.BindTo;
import dev.muster.runtime.binding.Binding;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One attempt at mapping a job: the slots of the pool's hosts, and the ranks placed so far. */
final class Mapping {
    private final JobHosts pool;
    private final Occupancy others;
    private final Function<String, Topology> machineOfHost;
    private final SlotRules rules;
    private final @Nullable GpuMapping gpus;
    private final Map<Integer, CpuSlots> pinned = new HashMap<>();
    private final IdentityHashMap<List<Host>, BitSet> usedMentions = new IdentityHashMap<>();
    private final int[] slots;
    private final int[] taken;
    private int[] hostOfRank = new int[64];
    private int size;

    Mapping(JobHosts pool, Occupancy others, SlotRules rules, Function<String, Topology> machineOfHost) {
        this(pool, others, rules, machineOfHost, null);
    }

    /** {@code gpus} is null for a job that asks for none. */
    Mapping(
            JobHosts pool,
            Occupancy others,
            SlotRules rules,
            Function<String, Topology> machineOfHost,
            @Nullable GpuMapping gpus) {
        this.gpus = gpus;
        this.pool = pool;
        this.others = others;
        this.rules = rules;
        this.machineOfHost = machineOfHost;
        BitSet usable = pool.usable();
        slots = new int[pool.hosts().size()];
        taken = new int[slots.length];
        for (int index = usable.nextSetBit(0); index >= 0; index = usable.nextSetBit(index + 1)) {
            Host host = host(index);
            if (gpus != null && gpusAreSlots(index)) {
                slots[index] = Math.clamp(host.maxSlots() - held(index), 0, gpus.room(index));
            } else {
                slots[index] = rules.countsCores(host) ? cores(index) : Math.max(0, host.slots() - held(index));
            }
        }
    }

    /** Whether the host takes as many ranks as it has GPUs for. One that has no count does, unless ranks without GPUs need its cores. */
    boolean gpusAreSlots(int index) {
        Host host = host(index);
        return rules.hasNoCount(host)
                && held(index) <= others.gpusOn(host.name()).ranks();
    }

    @Nullable
    GpuMapping gpus() {
        return gpus;
    }

    Host host(int index) {
        return pool.hosts().get(index);
    }

    /** Whether the list is the one that the ras component gave, which the user has not named. */
    @SuppressWarnings("ReferenceEquality") // A list of the user may have the same entries.
    boolean isAllocation(List<Host> list) {
        return list == pool.allocated();
    }

    String nameOf(String name) {
        return pool.nameOf(name);
    }

    Topology machine(int index) {
        Topology machine = machineOfHost.apply(host(index).name());
        try {
            return rules.countedPartOf(machine);
        } catch (Refusal e) {
            String[] lines = e.getMessage().split("\n", 2);
            throw new Refusal(host(index).name() + ": " + lines[0], lines[1]);
        }
    }

    /** The slots that the host's hardware makes, less those of other jobs. */
    int cores(int index) {
        return Math.max(0, allCores(index) - held(index));
    }

    private int allCores(int index) {
        return Math.min(rules.slotsOf(machine(index)), host(index).maxSlots());
    }

    /** The positions in that list of the mentions that have a rank; the caller adds to them. */
    BitSet usedMentions(List<Host> list) {
        return usedMentions.computeIfAbsent(list, _ -> new BitSet());
    }

    int slots(int index) {
        return slots[index];
    }

    /** The ranks that other jobs have on the host. */
    int held(int index) {
        return others.slotsOn(host(index).name());
    }

    /** By how many ranks other jobs have oversubscribed the host. */
    int overdrawn(int index) {
        Host host = host(index);
        return held(index) == 0
                ? 0
                : Math.max(0, held(index) - (rules.countsCores(host) ? allCores(index) : host.slots()));
    }

    void addSlots(int index, int count) {
        slots[index] += count;
    }

    int taken(int index) {
        return taken[index];
    }

    int size() {
        return size;
    }

    void place(int index) {
        PlacementRequest.requireWithinLimit(size + 1);
        if (size == hostOfRank.length) {
            hostOfRank = Arrays.copyOf(hostOfRank, 2 * size);
        }
        hostOfRank[size++] = index;
        taken[index]++;
    }

    /** Binds the rank that was placed last. */
    void pin(CpuSlots cores) {
        pinned.put(size - 1, cores);
    }

    /** Renumbers the ranks from {@code first} on: each of the hosts in turn gets as many of its own as the numbering says. */
    void renumber(int first, List<JobHosts.Share> hosts, PlacementRequest.Numbering numbering, Binding binding) {
        int[] left = new int[slots.length];
        for (int rank = first; rank < size; rank++) {
            left[hostOfRank[rank]]++;
        }
        int[] all = left.clone();
        int[] round = new int[slots.length];
        Deque<Integer> turns = new ArrayDeque<>();
        for (JobHosts.Share share : hosts) {
            turns.add(share.index());
        }
        for (int rank = first; rank < size; ) {
            Integer index = turns.remove();
            int perTurn = switch (numbering) {
                case BY_NODE -> 1;
                case BY_PART -> all[index] == 0 ? 0 : partsInRound(index, all[index], round[index]++, binding);
                default -> Integer.MAX_VALUE;
            };
            int count = Math.min(perTurn, left[index]);
            Arrays.fill(hostOfRank, rank, rank + count, index);
            rank += count;
            left[index] -= count;
            if (left[index] > 0) {
                turns.add(index);
            }
        }
    }

    /** Returns how many of the host's parts have a rank for that round of the numbering. Only {@code ppr} leaves some empty. */
    private int partsInRound(int index, int ranks, int round, Binding binding) {
        int each = binding.ranksPerPart();
        return Math.max(
                1, each == 0 ? machine(index).count(binding.spread()) : ranks / each + (round < ranks % each ? 1 : 0));
    }

    /** Settles what depends on the job's size and on its hosts. */
    private Binding bindingOf(Binding asked) {
        Map<String, BindTo> byHost = new HashMap<>();
        boolean open = asked.forJob(size, Map.of()).isOpen();
        for (int index = 0; index < taken.length; index++) {
            Host host = host(index);
            if (taken[index] > 0 && !host.binding().isEmpty()) {
                byHost.putIfAbsent(host.name(), BindTo.parse(host.binding()));
            } else if (taken[index] > 0 && open && takesGrantedCpus(index)) {
                byHost.putIfAbsent(host.name(), BindTo.ofGranted(host.cpusPerRank(), host.cpus()));
            }
        }
        Binding sized = asked.forJob(size, byHost);
        Binding binding = rules.oversubscribe() ? sized.oversubscribing() : sized;
        if (!binding.needsSlots() || rules.slots() == Mapper.Slots.IGNORED) {
            return binding;
        }
        List<String> oversubscribed = new ArrayList<>();
        for (int index = 0; index < slots.length; index++) {
            if (taken[index] > slots[index]) {
                oversubscribed.add(host(index).name());
            }
        }
        return binding.offOn(oversubscribed);
    }

    /** Where slots are left, another run may use them unseen, and both would sit on the first CPUs. */
    private boolean takesGrantedCpus(int index) {
        Host host = host(index);
        return host.cpusPerRank() > 0
                && (taken[index] >= host.slots() || host.origin().equals(Occupancy.POOL));
    }

    Plan toPlan(List<Integer> programSizes, Binding binding) {
        List<Destination> destinations = new ArrayList<>();
        int[] nodeOfHost = new int[slots.length];
        long universe = 0;
        for (int index = 0; index < slots.length; index++) {
            int held = held(index);
            universe += gpus == null ? slots[index] : Math.min(slots[index], gpus.room(index));
            // Some mappers pay no heed to slots.
            if (held > 0
                    && taken[index] > slots[index]
                    && !rules.oversubscribe()
                    && host(index).basis() != Host.Basis.CORES_OR_MORE) {
                throw new Refusal(
                        "other jobs hold " + held + " slots of " + host(index).name(),
                        "Name other hosts, or allow --oversubscribe.");
            }
            if (taken[index] > 0) {
                nodeOfHost[index] = destinations.size();
                destinations.add(pool.destination(index));
            }
        }
        int[] nodeOfRank = new int[size];
        for (int rank = 0; rank < size; rank++) {
            nodeOfRank[rank] = nodeOfHost[hostOfRank[rank]];
        }
        Plan plan = new Plan(
                List.copyOf(destinations),
                TaskMap.of(nodeOfRank),
                List.copyOf(programSizes),
                Math.clamp(universe, size, Integer.MAX_VALUE),
                bindingOf(binding),
                Collections.unmodifiableMap(pinned),
                Moves.NONE);
        return gpus == null ? plan : gpus.assign(plan);
    }
}
