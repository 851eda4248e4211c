package dev.muster.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Refusal;
import dev.muster.pmi.KeyValueSpace;
import dev.muster.pmi.KeyValueSpaces;
import dev.muster.pmi.MpiConventions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class KeyValueSpaceTest {
    private static final String LONGEST = "v".repeat(MpiConventions.MAX_VALUE_BYTES);
    private static final int TOO_MANY = (256 << 20) / LONGEST.length();

    private final VirtualLoop loop = new VirtualLoop();
    private final List<KeyValueSpace> spaces = TestPmiHost.of(loop, TestPmiHost.job(0, 1), Path.of("unused")).stream()
            .map(host -> new KeyValueSpaces(host, Map.of("node", "n" + host.node())).join(host.node()))
            .toList();
    private final KeyValueSpace space = spaces.getFirst();

    @Test
    void aFenceCarriesTextOfAnyLengthAndNoInitialValue() {
        String value = "\u20AC".repeat(5000);
        space.put("key", value);
        assertThat(spaces.getLast().get("key")).isEmpty();
        List<String> heard = new ArrayList<>();
        for (int rank = 0; rank < spaces.size(); rank++) {
            spaces.get(rank).fence(rank, () -> heard.add("released"), heard::add);
        }
        loop.settle();
        assertThat(heard).containsExactly("released", "released");
        assertThat(spaces.getLast().get("key")).contains(value);
        assertThat(space.get("node")).contains("n0");
        assertThat(spaces.getLast().get("node")).contains("n1");
    }

    @Test
    void mpiRefusesAKeyOrValueThatNoRankCouldRead() {
        assertThatThrownBy(() -> MpiConventions.checkLengths("k", LONGEST + "v"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("1025");
        assertThatThrownBy(() -> MpiConventions.checkLengths("k".repeat(65), ""))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("65");
    }

    @Test
    void refusesToGrowWithoutEnd() {
        assertThatThrownBy(() -> {
                    for (int i = 0; i < TOO_MANY; i++) {
                        space.put("key" + i, LONGEST);
                    }
                })
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("256 MiB");
    }

    @Test
    void replacingAValueTakesNoRoom() {
        for (int i = 0; i <= TOO_MANY; i++) {
            space.put("key", LONGEST);
        }
        assertThat(space.get("key")).contains(LONGEST);
    }
}
