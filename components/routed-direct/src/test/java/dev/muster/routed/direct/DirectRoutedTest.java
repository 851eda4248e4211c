package dev.muster.routed.direct;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.routed.Routed;
import dev.muster.routed.Routes;
import dev.muster.testkit.RoutedContract;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.VirtualLoop;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DirectRoutedTest extends RoutedContract {
    @Override
    protected Routed component() {
        return new DirectRouted();
    }

    @Test
    void nobodyRelays() {
        Routes routes = open(0, 10_000, Map.of());
        assertThat(routes.children(0)).hasSize(9_999);
        assertThat(routes.nextHop(17, 9_999)).isEqualTo(9_999);
        assertThat(routes.nextHop(9_999, 17)).isEqualTo(17);
    }

    @Test
    void declinesOverStdioAlone() {
        assertThat(component().declines(new TestNode(0, new VirtualLoop()).withParameter("oob", "tcp")))
                .isEmpty();
        assertThat(component().declines(new TestNode(0, new VirtualLoop()).withParameter("oob", "stdio")))
                .hasValueSatisfying(reason -> assertThat(reason).contains("oob stdio", "--mca oob tcp"));
    }
}
