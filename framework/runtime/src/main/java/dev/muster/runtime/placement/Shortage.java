package dev.muster.runtime.placement;

import dev.muster.core.HostList;
import dev.muster.core.Refusal;
import dev.muster.ras.Host;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Words the refusal of a program that does not fit: one line for all the hosts of which the same is true. */
final class Shortage {
    private final Terms terms;
    private final Map<String, List<String>> hostsByAccount = new LinkedHashMap<>();
    private long free;

    /** Whether max_slots is the only limit of every host. */
    private boolean mayExceed = true;

    Shortage(Terms terms) {
        this.terms = terms;
    }

    void add(Host host, int slots, int taken) {
        free += Math.max(0, slots - taken);
        mayExceed &= terms.mayExceed(host);
        String source = host.origin().source();
        String account = counted(slots, "slot")
                + switch (host.basis()) {
                    case STATED -> " from " + source;
                    case MENTIONS ->
                        slots > host.slots()
                                ? ", one per " + terms.slotSize() + ", as " + source + " gives no count"
                                : ", one per mention in " + source;
                    case CORES, CORES_OR_MORE -> ", one per " + terms.slotSize() + ", as " + source + " gives no count";
                }
                + (host.maxSlots() < Host.MAX_SLOTS ? ", max_slots=" + host.maxSlots() : "")
                + (taken > 0 ? ", " + taken + " taken by earlier programs" : "")
                + " (change with " + host.origin().setting() + ")";
        hostsByAccount.computeIfAbsent(account, _ -> new ArrayList<>()).add(host.name());
    }

    /** Takes whether the user gave {@code -n}; without it a program needs one free slot. */
    Refusal refusal(long ranks, boolean counted) {
        String remedy;
        if (!counted) {
            remedy = "Give each program its -n, or give the hosts more slots.";
        } else if (mayExceed) {
            remedy = "Ask for fewer ranks with -n, or raise max_slots, which holds even with --oversubscribe.";
        } else {
            remedy = terms.strict()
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
                        : terms.strict()
                                ? "Put fewer ranks on that host, or give it more slots."
                                : "Put fewer ranks on that host, give it more slots, or add --oversubscribe.");
    }

    private String problem(long ranks) {
        StringBuilder problem = new StringBuilder(
                "too few slots: " + counted(ranks, "rank") + " to place, and " + counted(free, "slot") + " free");
        hostsByAccount.forEach((account, names) -> problem.append("\n  ")
                .append(HostList.of(names))
                .append(names.size() > 1 ? ": each " : ": ")
                .append(account));
        return problem.toString();
    }

    private static String counted(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
