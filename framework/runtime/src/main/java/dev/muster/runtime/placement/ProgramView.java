package dev.muster.runtime.placement;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Refusal;
import dev.muster.ras.Host;
import dev.muster.rmaps.CpuSlots;
import dev.muster.rmaps.Mapper;
import dev.muster.rmaps.Mention;
import dev.muster.rmaps.Program;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.placement.JobHosts.Share;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** What a mapper sees of one program. It refuses a mapper that exceeds a host's limit. */
final class ProgramView implements Program {
    private final Mapping mapping;
    private final List<Share> shares;
    private final OptionalInt ranks;
    private final SlotRules rules;
    private final List<Host> mentions;
    private final int firstRank;
    private final Map<String, Integer> hostByName = new HashMap<>();

    /** For each host, its positions in the last {@link #unusedMentions} that have no rank yet. */
    private final Map<Integer, Deque<Integer>> shown = new HashMap<>();

    private final int[] takenBefore;
    private final int[] free;
    private final @Nullable GpuMapping gpus;

    ProgramView(Mapping mapping, List<Share> shares, List<Host> mentions, OptionalInt ranks, SlotRules rules) {
        this.mapping = mapping;
        this.shares = shares;
        this.ranks = ranks;
        this.rules = rules;
        this.mentions = mentions;
        gpus = mapping.gpus();
        firstRank = mapping.size();
        takenBefore = new int[shares.size()];
        free = new int[shares.size()];
        for (int host = 0; host < free.length; host++) {
            takenBefore[host] = mapping.taken(poolIndex(host));
            free[host] = unused(host);
            Host named = shares.get(host).named();
            if (named != null
                    && (gpus == null || !mapping.gpusAreSlots(poolIndex(host)) || named.basis() == Host.Basis.STATED)) {
                free[host] = Math.min(free[host], named.slots());
            }
        }
    }

    /** Whether the program asks for more than its free slots, and has hosts that could grow to their cores. */
    boolean needsCores() {
        if (shortfall() > 0) {
            for (int host = 0; host < free.length; host++) {
                if (mayGrow(host)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Covers the shortfall from the bare --host mentions, which fill level by level, each up to its cores. */
    void growToCores() {
        int[] cores = new int[free.length];
        int[] open = new int[free.length];
        int openCount = 0;
        for (int host = 0; host < free.length; host++) {
            if (mayGrow(host)) {
                cores[host] = mapping.cores(poolIndex(host));
                open[openCount++] = host;
            }
        }
        long missing = shortfall();
        for (int level = 1; missing > 0 && openCount > 0; level++) {
            int kept = 0;
            for (int i = 0; i < openCount && missing > 0; i++) {
                int host = open[i];
                if (level > cores[host]) {
                    continue;
                }
                open[kept++] = host;
                if (level > takenBefore[host] + Math.max(0, free[host])) {
                    free[host] = level - takenBefore[host];
                    mapping.addSlots(poolIndex(host), Math.max(0, free[host] - unused(host)));
                    missing--;
                }
            }
            openCount = kept;
        }
    }

    private boolean mayGrow(int host) {
        return (gpus == null || !mapping.gpusAreSlots(poolIndex(host))) && rules.mayGrow(host(host));
    }

    private long shortfall() {
        long missing = ranks.orElse(1);
        for (int slots : free) {
            missing -= Math.max(0, slots);
        }
        return missing;
    }

    private int unused(int host) {
        return mapping.slots(poolIndex(host)) - takenBefore[host];
    }

    private int poolIndex(int host) {
        return shares.get(host).index();
    }

    private Host host(int host) {
        return mapping.host(poolIndex(host));
    }

    @Override
    public OptionalInt ranks() {
        return ranks;
    }

    @Override
    public int hostCount() {
        return free.length;
    }

    @Override
    public String hostName(int host) {
        return host(host).name();
    }

    @Override
    public int firstRank() {
        return firstRank;
    }

    @Override
    public OptionalInt hostNamed(String name) {
        for (int host = hostByName.size(); host < free.length; host++) {
            hostByName.put(hostName(host), host);
        }
        Integer host = hostByName.get(mapping.nameOf(name));
        return host == null ? OptionalInt.empty() : OptionalInt.of(host);
    }

    @Override
    public List<Integer> unusedMentions() {
        BitSet used = mapping.usedMentions(mentions);
        List<Integer> hosts = new ArrayList<>();
        shown.clear();
        for (int at = used.nextClearBit(0); at < mentions.size(); at = used.nextClearBit(at + 1)) {
            OptionalInt host = hostNamed(mentions.get(at).name());
            if (host.isPresent()) {
                hosts.add(host.getAsInt());
                shown.computeIfAbsent(host.getAsInt(), _ -> new ArrayDeque<>()).add(at);
            }
        }
        return hosts;
    }

    /** In a pool that other jobs share, a program that fits into the free slots sees only those. */
    @Override
    public List<Mention> mentions() {
        List<Mention> all = new ArrayList<>();
        List<Mention> unheld = new ArrayList<>();
        long freeOfOthers = 0;
        for (Host mention : mentions) {
            int host = hostNamed(mention.name()).orElse(-1);
            if (host >= 0) {
                int held = mapping.isAllocation(mentions) ? mapping.held(poolIndex(host)) : 0;
                all.add(new Mention(host, mention.name(), mention.slots()));
                unheld.add(new Mention(host, mention.name(), Math.max(0, mention.slots() - held)));
                freeOfOthers += unheld.getLast().count();
            }
        }
        return firstRank + ranks.orElse(1) <= freeOfOthers ? unheld : all;
    }

    @Override
    public Topology machine(int host) {
        return mapping.machine(poolIndex(host));
    }

    @Override
    public int ranksBefore(int host) {
        return takenBefore[host];
    }

    @Override
    public int freeSlots(int host) {
        if (gpus != null && rules.slots() == Mapper.Slots.FILLED && (ranks.isEmpty() || free[host] > 0)) {
            // Without -n, --oversubscribe leaves the count to the GPUs alone.
            return ranks.isEmpty() ? capacity(host) : Math.min(free[host], gpuRoom(host));
        }
        return free[host] > 0 ? free[host] : free[host] - mapping.overdrawn(poolIndex(host));
    }

    @Override
    public int capacity(int host) {
        if (gpus == null) {
            return slotCapacity(host);
        }
        // Where the policy gives the count, too few GPUs must not lower it in silence.
        if (ranks.isEmpty() && rules.slots() != Mapper.Slots.FILLED) {
            Host named = shares.get(host).named();
            boolean unlimited =
                    mapping.gpusAreSlots(poolIndex(host)) && (named == null || named.basis() != Host.Basis.STATED);
            return unlimited ? Math.max(0, host(host).maxSlots() - takenBefore[host]) : slotCapacity(host);
        }
        return Math.min(slotCapacity(host), gpuRoom(host));
    }

    /** How many of this program's ranks can have GPUs on the host. */
    private int gpuRoom(int host) {
        return Math.max(0, requireNonNull(gpus).room(poolIndex(host)) - takenBefore[host]);
    }

    /** Call it when the mapper is done. It refuses if a host has got more ranks than it has GPUs for. */
    void settleGpus() {
        for (int host = 0; gpus != null && host < free.length; host++) {
            int placed = mapping.taken(poolIndex(host)) - takenBefore[host];
            if (placed > gpuRoom(host)) {
                throw gpus.shortage(mapping.size() - firstRank, demands(0, free.length, true));
            } else if (ranks.isEmpty() && rules.slots() == Mapper.Slots.FILLED) {
                gpus.noteUnused(poolIndex(host), takenBefore[host] + placed);
            }
        }
    }

    private int slotCapacity(int host) {
        int others = mapping.held(poolIndex(host));
        return Math.max(
                0, rules.mayExceed(host(host)) ? host(host).maxSlots() - others - takenBefore[host] : free[host]);
    }

    @Override
    public void place(int host) {
        int index = poolIndex(host);
        if (mapping.taken(index) - takenBefore[host] >= capacity(host)) {
            throw new Refusal(
                    "the mapper put more ranks on " + hostName(host) + " than the " + capacity(host) + " that fit",
                    "Choose another with --mca rmaps.");
        }
        mapping.place(index);
        Deque<Integer> unused = shown.isEmpty() ? null : shown.get(host);
        if (unused != null && !unused.isEmpty()) {
            mapping.usedMentions(mentions).set(unused.remove());
        }
    }

    @Override
    public void place(int host, CpuSlots cores) {
        place(host);
        mapping.pin(cores);
    }

    @Override
    public Refusal tooFewSlots(long wanted) {
        if (gpus != null && lacksGpus(0, free.length, wanted)) {
            return gpus.shortage(wanted, demands(0, free.length, false));
        }
        return shortage(0, free.length).refusal(wanted, ranks.isPresent());
    }

    @Override
    public Refusal tooFewSlotsOn(int host, long wanted) {
        if (gpus != null) {
            gpus.tooSmall(poolIndex(host));
            if (lacksGpus(host, host + 1, wanted)) {
                return gpus.shortage(wanted, demands(host, host + 1, false));
            }
        }
        return shortage(host, host + 1).refusalOnOneHost(wanted);
    }

    /** Whether GPUs are a reason, and not the slots alone. */
    private boolean lacksGpus(int from, int to, long wanted) {
        long byGpus = 0;
        long bySlots = 0;
        for (int host = from; host < to; host++) {
            byGpus += gpuRoom(host);
            bySlots += slotCapacity(host);
        }
        return byGpus < wanted || bySlots >= wanted;
    }

    /** {@code asPlaced} is for a program that has been mapped, whose policy would put no more ranks on any host. */
    private List<GpuMapping.Demand> demands(int from, int to, boolean asPlaced) {
        List<GpuMapping.Demand> demands = new ArrayList<>();
        for (int host = from; host < to; host++) {
            int index = poolIndex(host);
            demands.add(new GpuMapping.Demand(
                    index,
                    takenBefore[host],
                    slotCapacity(host),
                    asPlaced ? mapping.taken(index) - takenBefore[host] : Integer.MAX_VALUE));
        }
        return demands;
    }

    private SlotShortage shortage(int from, int to) {
        SlotShortage shortage = new SlotShortage(rules);
        for (int host = from; host < to; host++) {
            Host named = shares.get(host).named();
            if (named != null && free[host] < unused(host) && !mayGrow(host)) {
                shortage.add(named, named.slots(), 0, 0);
            } else {
                int held = mapping.held(poolIndex(host)) - mapping.overdrawn(poolIndex(host));
                shortage.add(host(host), unused(host) + takenBefore[host], takenBefore[host], held);
            }
        }
        return shortage;
    }
}
