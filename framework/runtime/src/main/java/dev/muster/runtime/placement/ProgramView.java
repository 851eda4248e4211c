package dev.muster.runtime.placement;

import dev.muster.core.Refusal;
import dev.muster.ras.Host;
import dev.muster.rmaps.CpuSlots;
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

    ProgramView(Mapping mapping, List<Share> shares, List<Host> mentions, OptionalInt ranks, SlotRules rules) {
        this.mapping = mapping;
        this.shares = shares;
        this.ranks = ranks;
        this.rules = rules;
        this.mentions = mentions;
        firstRank = mapping.size();
        takenBefore = new int[shares.size()];
        free = new int[shares.size()];
        for (int host = 0; host < free.length; host++) {
            takenBefore[host] = mapping.taken(poolIndex(host));
            free[host] = unused(host);
            Host named = shares.get(host).named();
            if (named != null) {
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
        return rules.mayGrow(host(host));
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
        return free[host] > 0 ? free[host] : free[host] - mapping.overdrawn(poolIndex(host));
    }

    @Override
    public int capacity(int host) {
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
        return shortage(0, free.length).refusal(wanted, ranks.isPresent());
    }

    @Override
    public Refusal tooFewSlotsOn(int host, long wanted) {
        return shortage(host, host + 1).refusalOnOneHost(wanted);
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
