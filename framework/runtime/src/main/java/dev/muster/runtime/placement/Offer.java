package dev.muster.runtime.placement;

import dev.muster.core.Refusal;
import dev.muster.ras.Host;
import dev.muster.rmaps.CpuSlots;
import dev.muster.rmaps.Program;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.placement.Pool.Share;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** What a mapper sees of one program. It holds any mapper to the hosts' limits. */
final class Offer implements Program {
    private final Ledger ledger;
    private final List<Share> shares;
    private final OptionalInt ranks;
    private final Terms terms;
    private final List<Host> mentions;
    private final int firstRank;
    private final Map<String, Integer> hostByName = new HashMap<>();

    /** For each host, where the mapper was shown it among the mentions and has not placed a rank yet. */
    private final Map<Integer, Deque<Integer>> shown = new HashMap<>();

    private final int[] takenBefore;
    private final int[] free;

    Offer(Ledger ledger, List<Share> shares, List<Host> mentions, OptionalInt ranks, Terms terms) {
        this.ledger = ledger;
        this.shares = shares;
        this.ranks = ranks;
        this.terms = terms;
        this.mentions = mentions;
        firstRank = ledger.size();
        takenBefore = new int[shares.size()];
        free = new int[shares.size()];
        for (int host = 0; host < free.length; host++) {
            Share share = shares.get(host);
            takenBefore[host] = ledger.taken(share.index());
            free[host] = unused(host);
            Host named = share.named();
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
                cores[host] = ledger.cores(shares.get(host).index());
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
                    ledger.addSlots(shares.get(host).index(), Math.max(0, free[host] - unused(host)));
                    missing--;
                }
            }
            openCount = kept;
        }
    }

    private boolean mayGrow(int host) {
        return terms.mayGrow(host(host));
    }

    private long shortfall() {
        long missing = ranks.orElse(1);
        for (int slots : free) {
            missing -= Math.max(0, slots);
        }
        return missing;
    }

    private int unused(int host) {
        return ledger.slots(shares.get(host).index()) - takenBefore[host];
    }

    private Host host(int host) {
        return ledger.host(shares.get(host).index());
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
        Integer host = hostByName.get(ledger.nameOf(name));
        return host == null ? OptionalInt.empty() : OptionalInt.of(host);
    }

    @Override
    public List<Integer> unusedMentions() {
        BitSet used = ledger.usedMentions(mentions);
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

    @Override
    public Topology machine(int host) {
        return ledger.machine(shares.get(host).index());
    }

    @Override
    public int ranksBefore(int host) {
        return takenBefore[host];
    }

    @Override
    public int freeSlots(int host) {
        return free[host] > 0
                ? free[host]
                : free[host] - ledger.overdrawn(shares.get(host).index());
    }

    @Override
    public int capacity(int host) {
        int others = ledger.held(shares.get(host).index());
        return Math.max(
                0, terms.mayExceed(host(host)) ? host(host).maxSlots() - others - takenBefore[host] : free[host]);
    }

    @Override
    public void place(int host) {
        int index = shares.get(host).index();
        if (ledger.taken(index) - takenBefore[host] >= capacity(host)) {
            throw new Refusal(
                    "the mapper put more ranks on " + hostName(host) + " than the " + capacity(host) + " that fit",
                    "Choose another with --mca rmaps.");
        }
        ledger.place(index);
        Deque<Integer> unused = shown.isEmpty() ? null : shown.get(host);
        if (unused != null && !unused.isEmpty()) {
            ledger.usedMentions(mentions).set(unused.remove());
        }
    }

    @Override
    public void place(int host, CpuSlots cores) {
        place(host);
        ledger.pin(cores);
    }

    @Override
    public Refusal tooFewSlots(long wanted) {
        return shortage(0, free.length).refusal(wanted, ranks.isPresent());
    }

    @Override
    public Refusal tooFewSlotsOn(int host, long wanted) {
        return shortage(host, host + 1).refusalOnOneHost(wanted);
    }

    private Shortage shortage(int from, int to) {
        Shortage shortage = new Shortage(terms);
        for (int host = from; host < to; host++) {
            Host named = shares.get(host).named();
            if (named != null && free[host] < unused(host) && !mayGrow(host)) {
                shortage.add(named, named.slots(), 0);
            } else {
                shortage.add(host(host), unused(host) + takenBefore[host], takenBefore[host]);
            }
        }
        return shortage;
    }
}
