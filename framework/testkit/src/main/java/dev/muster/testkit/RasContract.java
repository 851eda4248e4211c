package dev.muster.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Refusal;
import dev.muster.ras.Host;
import dev.muster.ras.NamedHosts;
import dev.muster.ras.Ras;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What every ras component must do. */
public abstract class RasContract {
    private static final List<NamedHosts> NONE_NAMED = List.of(new NamedHosts(List.of(), List.of()));

    protected RasContract() {}

    protected abstract Ras component();

    /** Sets the node's variables, parameters and files so that the component finds these hosts and slots. */
    protected abstract void grant(TestNode node, Map<String, Integer> slotsOfHost) throws IOException;

    @Test
    public void givesTheGrantedSlotsInOrderAndSaysWhereFrom() throws IOException {
        Map<String, Integer> granted = new LinkedHashMap<>();
        granted.put("node10", 4);
        granted.put("node09", 1);
        granted.put("a.example.org", 2);
        TestNode node = newNode();
        grant(node, granted);

        assertThat(component().declines(node)).isEmpty();
        List<Host> hosts = component().allocate(node, NONE_NAMED);
        assertThat(slots(hosts)).containsExactlyEntriesOf(granted);
        assertThat(hosts).allSatisfy(host -> {
            assertThat(host.origin().source()).isNotBlank();
            assertThat(host.origin().setting()).isNotBlank();
        });
    }

    @Test
    public void keepsNothingFromOneRunToTheNext() throws IOException {
        Ras ras = component();
        for (Map<String, Integer> granted : List.of(Map.of("first", 2), Map.of("second", 3))) {
            TestNode node = newNode();
            grant(node, granted);
            assertThat(slots(ras.allocate(node, NONE_NAMED))).isEqualTo(granted);
        }
    }

    @Test
    public void refusesAHostThatLooksLikeAnOption() throws IOException {
        TestNode node = newNode();
        grant(node, Map.of("-v", 1));
        assertThatThrownBy(() -> component().allocate(node, NONE_NAMED))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("-v");
    }

    private static TestNode newNode() {
        return new TestNode(0, new VirtualLoop());
    }

    private static Map<String, Integer> slots(List<Host> hosts) {
        Map<String, Integer> slots = new LinkedHashMap<>();
        hosts.forEach(host -> slots.merge(host.name(), host.slots(), Integer::sum));
        return slots;
    }
}
