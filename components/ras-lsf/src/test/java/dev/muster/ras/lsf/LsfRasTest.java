package dev.muster.ras.lsf;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.ras.Ras;
import dev.muster.testkit.RasContract;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.VirtualLoop;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LsfRasTest extends RasContract {
    @Override
    protected Ras component() {
        return new LsfRas();
    }

    @Override
    protected void grant(TestNode node, Map<String, Integer> slotsOfHost) {
        StringBuilder list = new StringBuilder();
        slotsOfHost.forEach((name, slots) -> list.append(name + " " + slots + " "));
        node.withVariable(LsfRas.HOSTS, list.toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"a 2 b", "a b", "a 0", " "})
    void refusesADamagedListByName(String list) {
        TestNode node = new TestNode(0, new VirtualLoop()).withVariable(LsfRas.HOSTS, list);
        assertThatThrownBy(() -> component().allocate(node, List.of())).hasMessageContaining(LsfRas.HOSTS);
    }
}
