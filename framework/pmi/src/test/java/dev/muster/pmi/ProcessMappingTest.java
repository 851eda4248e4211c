package dev.muster.pmi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.TaskMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ProcessMappingTest {
    private static @Nullable String mapping(TaskMap map) {
        return MpiConventions.initialValues(map).get(MpiConventions.PROCESS_MAPPING);
    }

    @Test
    void aRegularLayoutIsOneBlockAtAnySize() {
        assertThat(mapping(TaskMap.of(0, 0, 1, 1))).isEqualTo("(vector,(0,2,2))");
        assertThat(mapping(TaskMap.of(
                        IntStream.range(0, 10_000).map(rank -> rank % 3).toArray())))
                .isEqualTo("(vector,(0,3,1))");
    }

    @Test
    void everyRoundIsWrittenWheneverItFits() {
        TaskMap cyclic = TaskMap.of(0, 1, 0, 1);
        String whole = "(vector,(0,2,1),(0,2,1))";
        assertThat(mapping(cyclic)).isEqualTo(whole);
        assertThat(MpiConventions.processMapping(cyclic, whole.length() + 1)).isEqualTo(whole);
        assertThat(MpiConventions.processMapping(cyclic, whole.length())).isEqualTo("(vector,(0,2,1))");
    }

    @Test
    void aLayoutThatDoesNotFitIsLeftOut() {
        assertThat(mapping(TaskMap.of(
                        IntStream.range(0, 500).map(rank -> 499 - rank).toArray())))
                .isNull();
    }

    @Property(seed = "1", tries = 300)
    void readsBackAsTheSameMap(@ForAll @Size(min = 1, max = 40) List<@IntRange(max = 2) Integer> nodes) {
        String text = mapping(TaskMap.of(nodes.stream().mapToInt(node -> node).toArray()));
        List<Integer> cycle = new ArrayList<>();
        Pattern.compile("\\((\\d+),(\\d+),(\\d+)\\)").matcher(text).results().forEach(block -> {
            for (int node = 0; node < Integer.parseInt(block.group(2)); node++) {
                cycle.addAll(
                        Collections.nCopies(Integer.parseInt(block.group(3)), Integer.parseInt(block.group(1)) + node));
            }
        });
        assertThat(cycle).containsExactlyElementsOf(nodes);
    }
}
