package dev.muster.runtime.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.core.TaskMap;
import dev.muster.stacks.StackFrame;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StackTextTest {
    private static StackTree.Path path(String functions, Motion motion, int... ranks) {
        return new StackTree.Path(
                Stream.of(functions.split(" ", -1))
                        .map(name -> StackFrame.of(name, "", 0))
                        .toList(),
                motion,
                Ranges.of(ranks));
    }

    private static String text(int ranks, int maxBranches, List<StackTree.Path> paths) {
        int[] nodes = IntStream.range(0, ranks).map(rank -> 2 * rank / ranks).toArray();
        Namespace namespace = new Namespace("", List.of("node1", "node2"), TaskMap.of(nodes), List.of(ranks), ranks);
        return StackText.of(
                List.of(new JobStacks(
                        1, StackTree.of(paths, 0), Map.of(), Ranges.NONE, Ranges.NONE, Ranges.NONE, true, namespace)),
                maxBranches);
    }

    @Test
    void theBranchWithTheOddestGroupComesFirst() {
        assertThat(text(
                        10,
                        100,
                        List.of(
                                path("main write", Motion.STUCK, 0, 1),
                                path("main solve wait", Motion.STUCK, 2, 3, 4),
                                path("main solve wait", Motion.MOVING, 5, 6),
                                path("main solve", Motion.BUSY, 7, 8),
                                path("main solve re\u001bfine", Motion.BUSY, 9))))
                .isEqualTo("""
                        10 ranks in 4 groups
                        ranks 0-9 on node[1-2]
                          main
                          +- ranks 2-9 on node[1-2]
                          |    solve
                          |    +- rank 9 on node2 [busy]
                          |    |    re?fine
                          |    +- ranks 7-8 on node2 [busy]
                          |    |    (in that function itself)
                          |    +- ranks 2-6 on node[1-2] [stuck: ranks 2-4; moving: ranks 5-6]
                          |         wait
                          +- ranks 0-1 on node1 [stuck]
                               write""");
    }

    @Test
    void longListsAreCutAndTheLargestGroupStays() {
        List<StackTree.Path> paths = new ArrayList<>();
        IntStream.range(0, 100).forEach(i -> paths.add(path("odd" + i, Motion.UNKNOWN, 2 * i)));
        paths.add(path(
                "usual",
                Motion.UNKNOWN,
                IntStream.range(0, 100).map(i -> 2 * i + 1).toArray()));
        assertThat(text(200, 1, paths)).isEqualTo("""
                200 ranks in 101 groups
                +- rank 0 on node1
                |    odd0
                +- and 99 more branches
                +- ranks 1,3,5,7,9,11,13,15,17,19,21,23,25,27,29,31,33,35,37,39,... (100 in all) on node[1-2]
                     usual""");
    }
}
