package dev.muster.runtime.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testkit.TestNode;
import dev.muster.testkit.VirtualLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AliasesTest {
    private static final List<String> KNOWN = List.of("node1.test", "node2.test");

    private final List<String> asked = new ArrayList<>();
    private final NameService names = new NameService() {
        @Override
        public boolean isThisMachine(String name) {
            return false;
        }

        @Override
        public Map<String, List<String>> lookUp(List<String> wanted, Duration limit) {
            asked.addAll(wanted);
            return wanted.stream()
                    .collect(Collectors.toMap(name -> name, name -> List.of("192.0.2." + name.replaceAll("\\D", ""))));
        }
    };

    private List<String> resolved(String... given) {
        return Stream.of(given)
                .map(Aliases.among(KNOWN, List.of(given), new TestNode(0, new VirtualLoop()), names))
                .toList();
    }

    @Test
    void anotherNameOfAKnownMachineLeadsToTheKnownOne() {
        assertThat(resolved("node2", "node3", "node3.test")).containsExactly("node2.test", "node3", "node3.test");
    }

    @Test
    void knownNamesAreNotLookedUp() {
        assertThat(resolved("node2.test")).containsExactly("node2.test");
        assertThat(asked).isEmpty();
    }
}
