package dev.muster.runtime.summary;

import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.errmgr.Failure;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gathers what went wrong in a job, and says each thing once, with the ranks and hosts that it happened to. */
public final class Summary {
    private static final int MAX_KINDS = 10;
    private static final int HEADLINE_KINDS = 3;

    private static final class Alike {
        final Failure first;
        final List<Integer> ranks = new ArrayList<>();
        final Set<String> hosts = new LinkedHashSet<>();

        Alike(Failure first) {
            this.first = first;
        }
    }

    private final Map<String, Alike> kinds = new LinkedHashMap<>();
    private final BitSet failedRanks = new BitSet();

    public static Summary of(List<Failure> failures) {
        Summary summary = new Summary();
        failures.forEach(summary::add);
        return summary;
    }

    /** Returns whether it is news. A rank fails once: its exit after MPI_Abort is not. */
    public boolean add(Failure failure) {
        int[] ranks = failure.ranks().toArray();
        if (ranks.length > 0 && failedRanks.get(ranks[0])) {
            return false;
        }
        if (!kinds.isEmpty() && failure.kind() == Failure.Kind.RANK_ABORTED && failure.status() != exitStatus()) {
            // MPI libraries abort by themselves when a peer is gone.
            return false;
        }
        Alike kind = kinds.computeIfAbsent(failure.what() + '\0' + cause(failure), _ -> new Alike(failure));
        for (int rank : ranks) {
            failedRanks.set(rank);
            kind.ranks.add(rank);
        }
        if (!failure.host().isEmpty()) {
            kind.hosts.add(failure.host());
        }
        return true;
    }

    private static String cause(Failure failure) {
        return failure.ranks().isEmpty() && !failure.detail().isEmpty()
                ? HostNames.without(failure.host(), failure.detail())
                : "";
    }

    public int exitStatus() {
        return kinds.isEmpty() ? 0 : kinds.values().iterator().next().first.status();
    }

    /** The last line of the text is a remedy. */
    public Refusal asRefusal() {
        String text = text();
        int remedy = text.lastIndexOf('\n');
        return new Refusal(text.substring(0, Math.max(0, remedy)), text.substring(remedy + 1));
    }

    /** The first line of each of the first few kinds. */
    public String headline() {
        List<String> lines = new ArrayList<>();
        for (Alike kind : kinds.values()) {
            lines.add(describe(kind).split("\n", 2)[0]);
        }
        int more = lines.size() - HEADLINE_KINDS;
        return more > 0
                ? String.join("; ", lines.subList(0, HEADLINE_KINDS)) + "; and " + more + " more"
                : String.join("; ", lines);
    }

    /** Empty if there is nothing to say. */
    public String text() {
        List<String> parts = new ArrayList<>();
        for (Alike kind : kinds.values()) {
            if (!kind.first.what().isEmpty()) {
                parts.add(describe(kind));
            }
        }
        if (parts.size() > MAX_KINDS) {
            int more = parts.size() - MAX_KINDS;
            parts.subList(MAX_KINDS, parts.size()).clear();
            parts.add("and " + more + " more kinds of failure");
        }
        return String.join("\n", parts);
    }

    private static String describe(Alike kind) {
        Failure first = kind.first;
        String[] lines = first.what().split("\n", 2);
        String remedy = lines.length > 1 ? "\n" + lines[1] : "";
        String hosts = HostNames.sorted(kind.hosts);
        if (kind.ranks.isEmpty()) {
            return (hosts.isEmpty() ? "" : hosts + ": ")
                    + lines[0]
                    + (first.detail().isEmpty() ? "" : "\n" + first.detail())
                    + remedy;
        }
        String what = kind.ranks.size() > 1 && lines[0].startsWith("was ")
                ? "were" + lines[0].substring("was".length())
                : lines[0];
        String whose = kind.ranks.size() == 1 ? "" : first.ranks().named("rank") + ": ";
        String detail = first.detail().isEmpty() ? "" : " (" + whose + first.detail() + ")";
        return Ranges.of(kind.ranks).named("rank") + " on " + hosts + " " + what + detail + remedy;
    }
}
