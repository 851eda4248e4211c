package dev.muster.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class TaskMapTest {
    @Property(seed = "1", tries = 300)
    void keepsAnyPlacementAcrossTheWire(@ForAll List<@IntRange(max = 3) Integer> nodeOfRank) {
        WireWriter out = new WireWriter();
        TaskMap.of(nodeOfRank.stream().mapToInt(Integer::intValue).toArray()).write(out);
        TaskMap map = TaskMap.read(new WireReader(out.toBytes()));
        assertThat(IntStream.range(0, map.size()).mapToObj(map::nodeOf).toList())
                .isEqualTo(nodeOfRank);
        for (int node : new int[] {0, 1, 2, 3, 4}) {
            assertThat(map.ranksOn(node))
                    .isEqualTo(IntStream.range(0, map.size())
                            .filter(rank -> nodeOfRank.get(rank) == node)
                            .toArray());
        }
    }

    @Property(seed = "1", tries = 100)
    void aRegularLayoutIsOneBlock(
            @ForAll @IntRange(min = 2, max = 50) int nodes,
            @ForAll @IntRange(min = 1, max = 8) int perNode,
            @ForAll @IntRange(min = 1, max = 8) int rounds) {
        int[] nodeOfRank = IntStream.range(0, nodes * perNode * rounds)
                .map(rank -> rank / perNode % nodes)
                .toArray();
        assertThat(TaskMap.of(nodeOfRank).blocks()).containsExactly(new TaskMap.Block(0, nodes, perNode, rounds));
    }

    @Test
    void aRankOutsideTheJobHasNoNode() {
        assertThatThrownBy(() -> TaskMap.of(0, 1).nodeOf(2)).isInstanceOf(IndexOutOfBoundsException.class);
    }
}
