package dev.muster.routed.tree;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Refusal;
import dev.muster.routed.Routed;
import dev.muster.routed.Routes;
import dev.muster.testkit.RoutedContract;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TreeRoutedTest extends RoutedContract {
    @Override
    protected Routed component() {
        return new TreeRouted();
    }

    @Override
    protected List<Map<String, String>> settings() {
        return Stream.of(1, 2, 3, 32, Integer.MAX_VALUE)
                .map(radix -> Map.of("routed_tree_radix", radix.toString()))
                .toList();
    }

    @Test
    void fillsLevelByLevel() {
        Routes routes = open(0, 9, Map.of("routed_tree_radix", "3"));
        assertThat(routes.children(0)).containsExactly(1, 2, 3);
        assertThat(routes.children(1)).containsExactly(4, 5, 6);
        assertThat(routes.children(2)).containsExactly(7, 8);
        assertThat(routes.children(3)).isEmpty();
    }

    @Test
    void hasThirtyTwoChildrenByDefault() {
        assertThat(open(0, 100, Map.of()).children(0)).hasSize(32);
    }

    @Test
    void refusesARadixOfZero() {
        assertThatThrownBy(() -> open(0, 4, Map.of("routed_tree_radix", "0")))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("routed_tree_radix cannot be '0'");
    }
}
