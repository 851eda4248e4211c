package dev.muster.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.routed.Routed;
import dev.muster.routed.Routes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What every routed component must do. */
public abstract class RoutedContract {
    private static final int[] SIZES = {1, 2, 3, 4, 5, 7, 8, 9, 31, 32, 33, 34, 70};

    protected RoutedContract() {}

    protected abstract Routed component();

    /** The sets of parameters under which the contract is checked. */
    protected List<Map<String, String>> settings() {
        return List.of(Map.of());
    }

    protected final Routes open(int self, int size, Map<String, String> parameters) {
        TestNode node = new TestNode(self, new VirtualLoop());
        parameters.forEach(node::withParameter);
        return component().open(node, size);
    }

    private void forEachTree(Consumer<Routes> check) {
        for (Map<String, String> parameters : settings()) {
            for (int size : SIZES) {
                Routes routes = open(0, size, parameters);
                assertThat(routes.size()).isEqualTo(size);
                check.accept(routes);
            }
        }
    }

    @Test
    public void everyMemberButTheRootIsTheChildOfItsParentAlone() {
        forEachTree(routes -> {
            List<Integer> all = new ArrayList<>();
            for (int member = 0; member < routes.size(); member++) {
                assertThat(routes.children(member)).isSorted();
                for (int child : routes.children(member)) {
                    assertThat(child).isGreaterThan(member);
                    assertThat(routes.parent(child)).isEqualTo(member);
                    all.add(child);
                }
            }
            assertThat(all)
                    .containsExactlyInAnyOrderElementsOf(
                            IntStream.range(1, routes.size()).boxed().toList());
        });
    }

    @Test
    public void hopsLeadFromAnyMemberToAnyOtherWithoutACircle() {
        forEachTree(routes -> {
            for (int from = 0; from < routes.size(); from++) {
                for (int to = 0; to < routes.size(); to++) {
                    int at = from;
                    for (int hops = 0; at != to && hops < routes.size(); hops++) {
                        at = routes.nextHop(at, to);
                    }
                    assertThat(at).as("from %d in %s", from, routes).isEqualTo(to);
                }
            }
        });
    }

    @Test
    public void withinMeansReachedThroughChildren() {
        forEachTree(routes -> {
            for (int top = 0; top < routes.size(); top++) {
                List<Integer> branch = new ArrayList<>(List.of(top));
                for (int i = 0; i < branch.size(); i++) {
                    Arrays.stream(routes.children(branch.get(i))).forEach(branch::add);
                }
                for (int member = 0; member < routes.size(); member++) {
                    assertThat(routes.isWithin(member, top)).isEqualTo(branch.contains(member));
                }
            }
        });
    }

    @Test
    public void everyNodeWorksOutTheSameTree() {
        int size = 40;
        for (Map<String, String> parameters : settings()) {
            Routes atRoot = open(0, size, parameters);
            for (int self = 1; self < size; self++) {
                Routes here = open(self, size, parameters);
                for (int member = 0; member < size; member++) {
                    assertThat(here.children(member)).isEqualTo(atRoot.children(member));
                }
            }
        }
    }
}
