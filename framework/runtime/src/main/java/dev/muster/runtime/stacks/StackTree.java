package dev.muster.runtime.stacks;

import dev.muster.core.Ranges;
import dev.muster.stacks.StackFrame;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A branch of the merged stacks: a run of frames that all of its ranks share. Ranks that are in the last of these frames itself,
 * while others have gone deeper, form a branch with no frames.
 *
 * @param ends by their motion, its ranks, if it has no branches
 * @param branches where its ranks go on, the one with the smallest group first
 */
public record StackTree(List<StackFrame> frames, Ranges ranks, Map<Motion, Ranges> ends, List<StackTree> branches) {
    /** Some ranks with one stack. */
    record Path(List<StackFrame> frames, Motion motion, Ranges ranks) {}

    /** The ranks that have one stack, which is given whole. */
    public record Group(List<StackFrame> frames, Ranges ranks, Map<Motion, Ranges> ends) {}

    private static final Comparator<Ranges> FEWEST_FIRST =
            Comparator.comparingInt(Ranges::size).thenComparingInt(ranks -> ranks.get(0));

    /** Merges paths that share their frames before the index. */
    static StackTree of(List<Path> paths, int from) {
        int to = from;
        while (!paths.isEmpty() && allShare(paths, to)) {
            to++;
        }
        Map<Motion, List<Ranges>> ending = new EnumMap<>(Motion.class);
        Map<StackFrame, List<Path>> going = new LinkedHashMap<>();
        for (Path path : paths) {
            if (path.frames.size() == to) {
                ending.computeIfAbsent(path.motion, _ -> new ArrayList<>()).add(path.ranks);
            } else {
                going.computeIfAbsent(path.frames.get(to), _ -> new ArrayList<>())
                        .add(path);
            }
        }
        Map<Motion, Ranges> ends = new EnumMap<>(Motion.class);
        ending.forEach((motion, sets) -> ends.put(motion, union(sets)));
        List<StackTree> branches = new ArrayList<>();
        for (List<Path> some : going.values()) {
            branches.add(of(some, to));
        }
        if (!ends.isEmpty() && !branches.isEmpty()) {
            branches.add(new StackTree(List.of(), union(List.copyOf(ends.values())), ends, List.of()));
        }
        branches.sort(
                Comparator.comparing(StackTree::smallestGroup, FEWEST_FIRST).thenComparing(it -> it.frames.toString()));
        return new StackTree(
                paths.isEmpty() ? List.of() : paths.getFirst().frames.subList(from, to),
                union(paths.stream().map(Path::ranks).toList()),
                branches.isEmpty() ? ends : Map.of(),
                branches);
    }

    private static boolean allShare(List<Path> paths, int index) {
        return paths.stream()
                .allMatch(path -> index < path.frames.size()
                        && path.frames.get(index).equals(paths.getFirst().frames.get(index)));
    }

    /** By halves, since there may be as many sets as ranks. */
    static Ranges union(List<Ranges> sets) {
        int half = sets.size() / 2;
        return half == 0
                ? sets.isEmpty() ? Ranges.NONE : sets.getFirst()
                : union(sets.subList(0, half)).union(union(sets.subList(half, sets.size())));
    }

    /** Returns a line for each frame. */
    public List<String> lines() {
        return frames.isEmpty()
                ? List.of("(in that function itself)")
                : frames.stream().map(StackFrame::toString).toList();
    }

    /** A branch is as odd as the oddest group in it. */
    private Ranges smallestGroup() {
        return branches.stream().map(StackTree::smallestGroup).min(FEWEST_FIRST).orElse(ranks);
    }

    /** Returns a group for each different stack, those with the fewest ranks first. */
    public List<Group> groups() {
        List<Group> groups = new ArrayList<>();
        addGroups(List.of(), groups);
        groups.sort(Comparator.comparing(Group::ranks, FEWEST_FIRST));
        return groups;
    }

    private void addGroups(List<StackFrame> above, List<Group> groups) {
        List<StackFrame> whole = Stream.concat(above.stream(), frames.stream()).toList();
        if (!ends.isEmpty()) {
            groups.add(new Group(whole, ranks, ends));
        }
        branches.forEach(branch -> branch.addGroups(whole, groups));
    }
}
