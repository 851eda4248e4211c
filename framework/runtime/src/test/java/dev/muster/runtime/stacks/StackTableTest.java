package dev.muster.runtime.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StackTableTest {
    private static final int PER_NODE = 125;

    /** The groups are dealt at random and the ranks round the nodes, which is the worst case for ranges. */
    @Test
    void aMillionRanksInTenGroupsTakeUnderFiveBitsEachAndComeBackWhole() {
        int nodes = 1_000_000 / PER_NODE;
        int[] groupOf = new SplittableRandom(1).ints(1_000_000, 0, 10).toArray();
        List<RankObservation> groups = IntStream.range(0, 10)
                .mapToObj(group -> new RankObservation(List.of(), List.of(Integer.toString(group)), true))
                .toList();
        IntFunction<List<Integer>> ranksOf = node ->
                IntStream.range(0, PER_NODE).mapToObj(i -> node + i * nodes).toList();
        StackTable head = new StackTable();
        int bytes = 0;
        for (int child = 0; child < 32; child++) {
            StackTable below = new StackTable();
            for (int node = child; node < nodes; node += 32) {
                below.add(
                        node,
                        ranksOf.apply(node).stream()
                                .map(rank -> groups.get(groupOf[rank]))
                                .toList());
            }
            Bytes message = below.encode();
            bytes += message.length();
            head.merge(message);
        }
        assertThat(bytes).isLessThan(5 * groupOf.length / 8);
        int[] seen = new int[groupOf.length];
        Arrays.fill(seen, -1);
        head.ranks(ranksOf)
                .forEach((group, ranks) ->
                        Arrays.stream(ranks.toArray()).forEach(rank -> seen[rank] = groups.indexOf(group)));
        assertThat(Arrays.mismatch(seen, groupOf)).isEqualTo(-1);
    }
}
