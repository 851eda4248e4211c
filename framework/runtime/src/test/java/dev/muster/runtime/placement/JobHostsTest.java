package dev.muster.runtime.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.ras.HostSyntax;
import dev.muster.ras.Ras;
import dev.muster.rmaps.Policy;
import dev.muster.runtime.binding.Binding;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.VirtualLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class JobHostsTest {
    private static final Map<String, List<String>> ADDRESSES = Map.of(
            "node1", List.of("192.0.2.1"),
            "node1-ib", List.of("198.51.100.1"),
            "node1.test", List.of("192.0.2.1", "198.51.100.1"),
            "node2", List.of("192.0.2.2"),
            "login", List.of(NameService.OWN_ADDRESS));

    private final TestNode node = new TestNode(0, new VirtualLoop());
    private final List<String> asked = new ArrayList<>();

    private final NameService names = new NameService() {
        @Override
        public boolean isThisMachine(String name) {
            return name.equals("localhost");
        }

        @Override
        public Map<String, List<String>> lookUp(List<String> wanted, Duration limit) {
            asked.addAll(wanted);
            return wanted.stream()
                    .filter(ADDRESSES::containsKey)
                    .collect(Collectors.toMap(name -> name, ADDRESSES::get));
        }
    };

    /** Returns the program's hosts and their slots, with a star on this machine. */
    private String hosts(String allocation, @Nullable String hostOption) {
        Ras ras = (_, _) -> HostSyntax.parseOption(allocation);
        PlacementRequest request = new PlacementRequest(
                List.of(new PlacementRequest.Part(OptionalInt.empty(), hostOption, null)),
                new Policy(List.of()),
                PlacementRequest.Numbering.AS_MAPPED,
                Optional.empty(),
                false,
                Binding.DEFAULT);
        JobHosts pool = new JobHosts(node, List.of(ras), request, new HostLists(request, _ -> {}), names);
        return pool.sharesOf(0).stream()
                .map(share -> share.host().name() + ":" + share.host().slots()
                        + (pool.destination(share.index()).thisMachine() ? "*" : ""))
                .collect(Collectors.joining(" "));
    }

    @Test
    void namesThatShareAnAddressAddUpUnderTheFirst() {
        assertThat(hosts("node1:1,node2:1,node1-ib:2,node1.test:4", null)).isEqualTo("node1:7 node2:1");
    }

    @Test
    void namesThatDoNotResolveStayDistinct() {
        assertThat(hosts("alias:1,other:1,node1:1", null)).isEqualTo("alias:1 other:1 node1:1");
    }

    @Test
    void aNameThatResolvesHereIsThisMachine() {
        assertThat(hosts("login:1,node1:1,localhost:2", null)).isEqualTo("login:3* node1:1");
    }

    @Test
    void aFilterMayUseAnotherNameAndTheAllocationsIsKept() {
        assertThat(hosts("node[1-2]:4", "node1.test")).isEqualTo("node1:4");
        assertThat(asked).doesNotHaveDuplicates();
    }

    @Test
    void nothingIsLookedUpWithoutCauseOrTime() {
        assertThat(hosts("localhost:1,head:1", null)).isEqualTo("localhost:2*");
        assertThat(hosts("localhost:1,node[1-9999]:1", "node77")).isEqualTo("node77:1");
        node.withParameter("ras_base_lookup_timeout", "0");
        assertThat(hosts("node1:1,node1.test:1", null)).isEqualTo("node1:1 node1.test:1");
        assertThat(asked).isEmpty();
    }

    @Test
    void excludedHostsArePassedOverByAnyName() {
        node.withParameter("ras_base_exclude", "node1.test,node[8-9]");
        assertThat(hosts("node[1-2]:4", null)).isEqualTo("node2:4");
        assertThatThrownBy(() -> hosts("node[1-2]:4", "node1")).hasMessageContaining("ras_base_exclude leaves no host");
    }
}
