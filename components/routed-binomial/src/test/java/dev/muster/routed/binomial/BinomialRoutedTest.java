package dev.muster.routed.binomial;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.routed.Routed;
import dev.muster.routed.Routes;
import dev.muster.testkit.RoutedContract;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BinomialRoutedTest extends RoutedContract {
    @Override
    protected Routed component() {
        return new BinomialRouted();
    }

    @Test
    void eachChildHeadsABranchTwiceAsLargeAsTheOneBefore() {
        Routes routes = open(0, 14, Map.of());
        assertThat(routes.children(0)).containsExactly(1, 2, 4, 8);
        assertThat(routes.children(1)).isEmpty();
        assertThat(routes.children(4)).containsExactly(5, 6);
        assertThat(routes.children(8)).containsExactly(9, 10, 12);
        assertThat(routes.children(12)).containsExactly(13);
    }

    @Test
    void messagesStayOnTheTree() {
        Routes routes = open(0, 10_000, Map.of());
        assertThat(routes.children(0)).hasSize(14);
        assertThat(routes.nextHop(0, 9_999)).isEqualTo(8_192);
        assertThat(routes.nextHop(8_192, 9_999)).isEqualTo(9_216);
        assertThat(routes.nextHop(6, 8)).isEqualTo(4);
    }
}
