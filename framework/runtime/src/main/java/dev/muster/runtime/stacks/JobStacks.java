package dev.muster.runtime.stacks;

import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.runtime.summary.HostNames;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The merged stacks of one job.
 *
 * @param number 1 for the job that was submitted, and higher for those that it has spawned
 * @param notes by their texts, the ranks for which a tool gave no stack
 * @param silent the ranks whose daemons did not answer
 * @param unseen the ranks that run and have no stack, the silent ones included
 * @param notRunning the ranks that have exited, are lost, or have not been started
 * @param byTool whether any stack shows calls, and not only what the kernel knows
 */
public record JobStacks(
        int number,
        StackTree tree,
        Map<String, Ranges> notes,
        Ranges silent,
        Ranges unseen,
        Ranges notRunning,
        boolean byTool,
        Namespace namespace) {

    private static final int MAX_NAME = 60;

    /** A rank that was restarted alone is in several launches, of which the newest counts. */
    public static JobStacks of(int number, List<SampledLaunch> launches) {
        List<SampledLaunch> newestFirst = launches.stream()
                .sorted(Comparator.comparingInt(launch -> -launch.spec.id()))
                .toList();
        List<StackTree.Path> paths = new ArrayList<>();
        Map<String, Ranges> notes = new TreeMap<>();
        Ranges newer = Ranges.NONE;
        Ranges silent = Ranges.NONE;
        Ranges unseen = Ranges.NONE;
        boolean byTool = false;
        for (SampledLaunch launch : newestFirst) {
            for (Map.Entry<RankObservation, Ranges> entry : launch.observations.entrySet()) {
                RankObservation seen = entry.getKey();
                Ranges ranks = entry.getValue().without(newer);
                if (!ranks.isEmpty()) {
                    seen.threads()
                            .forEach(thread -> paths.add(new StackTree.Path(thread.frames(), thread.motion(), ranks)));
                    seen.notes().forEach(note -> notes.merge(note, ranks, Ranges::union));
                    unseen = seen.threads().isEmpty() && !seen.notes().isEmpty() ? unseen.union(ranks) : unseen;
                    byTool |= seen.byTool();
                }
            }
            silent = silent.union(launch.silent.without(newer));
            newer = newer.union(launch.spec.ranks());
        }
        StackTree tree = StackTree.of(paths, 0);
        Namespace namespace = newestFirst.getFirst().spec.namespace();
        unseen = unseen.union(silent);
        Ranges notRunning = Ranges.below(namespace.size()).without(tree.ranks().union(unseen));
        return new JobStacks(number, tree, notes, silent, unseen, notRunning, byTool, namespace);
    }

    /** Such as "node[1-2]". */
    public String hostsOf(Ranges ranks) {
        BitSet nodes = new BitSet();
        Arrays.stream(ranks.toArray()).forEach(rank -> nodes.set(namespace.map().nodeOf(rank)));
        return HostNames.sorted(nodes.stream().mapToObj(namespace.nodes()::get).toList());
    }

    /** Such as "ranks 1-3 on node[1-2]". Lists that are too long to read are cut, and the ranks are then counted. */
    public String describe(Ranges ranks) {
        return name(ranks) + " on " + cut(hostsOf(ranks));
    }

    /** The same without the hosts. */
    public static String name(Ranges ranks) {
        String whole = ranks.named("rank");
        return whole.length() <= MAX_NAME ? whole : cut(whole) + " (" + ranks.size() + " in all)";
    }

    private static String cut(String list) {
        int comma = list.lastIndexOf(',', MAX_NAME);
        return list.length() <= MAX_NAME || comma < 0 ? list : list.substring(0, comma) + ",...";
    }

    /** Says how the ranks of a group move: "stuck", or "stuck: ranks 1-2; moving: rank 3". It is empty after one sample. */
    public static String describe(Map<Motion, Ranges> ends) {
        return ends.entrySet().stream()
                .filter(end -> end.getKey() != Motion.UNKNOWN)
                .map(end -> end.getKey().word() + (ends.size() == 1 ? "" : ": " + name(end.getValue())))
                .collect(Collectors.joining("; "));
    }

    /** Such as "4 ranks in 2 groups". */
    public String summary() {
        int ranks = tree.ranks().size();
        int groups = tree.groups().size();
        return (number == 1 ? "" : "spawned job " + number + ": ")
                + ranks
                + (ranks == 1 ? " rank in " : " ranks in ")
                + groups
                + (groups == 1 ? " group" : " groups");
    }

    /** Says of which ranks no stack is shown, and why. A remark may have several lines. */
    public List<String> remarks() {
        List<String> remarks = new ArrayList<>();
        if (!silent.isEmpty()) {
            remarks.add(describe(silent) + ": the daemon did not answer\nThe host may be down, frozen or cut off.");
        }
        notes.forEach((text, ranks) -> remarks.add(describe(ranks) + ": " + text));
        if (!notRunning.isEmpty()) {
            remarks.add(describe(notRunning) + ": not running");
        }
        return remarks;
    }
}
