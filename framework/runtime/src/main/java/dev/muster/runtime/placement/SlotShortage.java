package dev.muster.runtime.placement;

import dev.muster.core.HostList;
import dev.muster.core.Refusal;
import dev.muster.ras.Host;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Builds the refusal of a program that does not fit. Hosts whose slots have the same description share a line. */
final class SlotShortage {
    private final SlotRules rules;
    private final Map<String, List<String>> hostsByDescription = new LinkedHashMap<>();
    private long free;

    /** Whether max_slots is the only limit of every host. */
    private boolean mayExceed = true;

    SlotShortage(SlotRules rules) {
        this.rules = rules;
    }

    /** {@code slots} leaves out the {@code held} ones, which other jobs have. */
    void add(Host host, int slots, int taken, int held) {
        free += Math.max(0, slots - taken);
        mayExceed &= rules.mayExceed(host);
        String source = host.origin().source();
        String perCore = ", " + rules.ratio() + ", as " + source + " gives no count";
        String description = counted(slots + held, "slot")
                + switch (host.basis()) {
                    case STATED -> " from " + source;
                    case MENTIONS -> slots + held > host.slots() ? perCore : ", one per mention in " + source;
                    case CORES, CORES_OR_MORE -> perCore;
                }
                + (host.maxSlots() < Host.MAX_SLOTS ? ", max_slots=" + host.maxSlots() : "")
                + (held > 0 ? ", " + held + " held by running jobs" : "")
                + (taken > 0 ? ", " + taken + " taken by earlier programs" : "")
                + " (change with " + host.origin().setting()
                + (host.origin().equals(Occupancy.POOL) ? ", or a batch's --host)" : ")");
        hostsByDescription.computeIfAbsent(description, _ -> new ArrayList<>()).add(host.name());
    }

    /** Takes whether the user gave {@code -n}; without it a program needs one free slot. */
    Refusal refusal(long ranks, boolean counted) {
        String remedy;
        if (!counted) {
            remedy = "Give each program its -n, or give the hosts more slots.";
        } else if (mayExceed) {
            remedy = "Ask for fewer ranks with -n, or raise max_slots, which holds even with --oversubscribe.";
        } else {
            remedy = rules.strict()
                    ? "Ask for fewer ranks with -n, or give the hosts more slots."
                    : "Ask for fewer ranks with -n, give the hosts more slots, or add --oversubscribe.";
        }
        return new Refusal(problem(ranks), remedy);
    }

    Refusal refusalOnOneHost(long ranks) {
        return new Refusal(
                problem(ranks),
                mayExceed
                        ? "Put fewer ranks on that host, or raise its max_slots."
                        : rules.strict()
                                ? "Put fewer ranks on that host, or give it more slots."
                                : "Put fewer ranks on that host, give it more slots, or add --oversubscribe.");
    }

    private String problem(long ranks) {
        StringBuilder problem = new StringBuilder(
                "too few slots: " + counted(ranks, "rank") + " to place, and " + counted(free, "slot") + " free");
        hostsByDescription.forEach((description, names) -> problem.append("\n  ")
                .append(HostList.of(names))
                .append(names.size() > 1 ? ": each " : ": ")
                .append(description));
        return problem.toString();
    }

    static String counted(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
