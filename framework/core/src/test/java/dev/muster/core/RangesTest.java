package dev.muster.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class RangesTest {
    @Property(seed = "1", tries = 200)
    void behavesLikeASortedSet(@ForAll List<@IntRange(max = 60) Integer> members) {
        Ranges ranges = Ranges.of(members);
        Set<Integer> set = new TreeSet<>(members);
        assertThat(Arrays.stream(ranges.toArray()).boxed().toList()).isEqualTo(List.copyOf(set));
        assertThat(ranges.size()).isEqualTo(set.size());
        assertThat(ranges.isEmpty()).isEqualTo(set.isEmpty());
        for (int number = -1; number <= 62; number++) {
            assertThat(ranges.contains(number)).isEqualTo(set.contains(number));
        }
        WireWriter out = new WireWriter();
        ranges.write(out);
        assertThat(Ranges.read(new WireReader(out.toBytes())))
                .isEqualTo(Ranges.of(set))
                .hasSameHashCodeAs(ranges);
    }

    @Test
    void printsAsRanges() {
        assertThat(Ranges.of(7, 2, 0, 1, 3, 3).named("rank")).isEqualTo("ranks 0-3,7");
        assertThat(Ranges.of(3).named("rank")).isEqualTo("rank 3");
    }

    @Test
    void belowCountsFromZero() {
        assertThat(Ranges.below(3)).isEqualTo(Ranges.of(0, 1, 2));
        assertThat(Ranges.below(0)).isEqualTo(Ranges.NONE);
        assertThat(Ranges.below(-1)).isEqualTo(Ranges.NONE);
    }

    @Test
    void aDamagedCountThrowsWithoutUsingUpMemory() {
        WireReader in =
                new WireReader(new WireWriter().number(Integer.MAX_VALUE).toBytes());
        assertThatThrownBy(() -> Ranges.read(in)).isInstanceOf(IndexOutOfBoundsException.class);
    }

    @Property(seed = "1", tries = 100)
    void indexesAndSlicesLikeASortedList(@ForAll List<@IntRange(max = 30) Integer> members) {
        Ranges ranges = Ranges.of(members);
        List<Integer> list = List.copyOf(new TreeSet<>(members));
        for (int number = -1; number <= 31; number++) {
            assertThat(ranges.indexOf(number)).isEqualTo(list.indexOf(number));
        }
        for (int from = 0; from < list.size(); from++) {
            assertThat(ranges.get(from)).isEqualTo(list.get(from));
            for (int to = from; to <= list.size(); to++) {
                assertThat(ranges.slice(from, to)).isEqualTo(Ranges.of(list.subList(from, to)));
            }
        }
        assertThatThrownBy(() -> ranges.get(list.size())).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> ranges.get(-1)).isInstanceOf(IndexOutOfBoundsException.class);
    }

    @Property(seed = "1", tries = 200)
    void unitesLikeSets(
            @ForAll Set<@IntRange(max = 60) Integer> some, @ForAll Set<@IntRange(max = 60) Integer> others) {
        Set<Integer> both = new TreeSet<>(some);
        both.addAll(others);
        assertThat(Ranges.of(some).union(Ranges.of(others))).isEqualTo(Ranges.of(both));
    }
}
