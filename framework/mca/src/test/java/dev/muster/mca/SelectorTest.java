package dev.muster.mca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Component;
import dev.muster.core.Refusal;
import dev.muster.mca.FakeCatalog.Part;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.VirtualLoop;
import java.util.Iterator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SelectorTest {
    private static final Framework<Part> PMI = FakeCatalog.framework("pmi");

    private final FakeCatalog catalog = new FakeCatalog()
            .with("pmi", "low", 10)
            .declining("pmi", "shy", 40, "its library is missing")
            .with("pmi", "high", 30)
            .declining("pmi", "coy", 20, "not on this node");

    private Selector choosing(String selection) {
        Settings settings = new Settings();
        settings.set("pmi", selection, "the test");
        return new Selector(catalog, settings, new TestNode(0, new VirtualLoop()));
    }

    @Test
    void oneIsTheHighestThatDoesNotDeclineAndNoLowerOneIsLoaded() {
        Selector.Chosen<Part> chosen = choosing("").one(PMI);
        assertThat(chosen.name()).isEqualTo("high");
        assertThat(chosen.component().name()).isEqualTo("high");
        assertThat(catalog.loaded).containsExactly("shy", "high");
    }

    @ParameterizedTest
    @ValueSource(strings = {"low", "low,high", "shy,low,high", "^high"})
    void theUsersChoiceBeatsPriority(String selection) {
        assertThat(choosing(selection).one(PMI).name()).isEqualTo("low");
    }

    @Test
    void whenAllDeclineEachReasonIsGiven() {
        assertThatThrownBy(() -> choosing("^high,low").one(PMI))
                .isInstanceOf(Refusal.class)
                .hasMessageStartingWith("no pmi component can be used:\n  shy: its library is missing\n  coy: not on");
    }

    @Test
    void leavingAllOutIsRefusedOnlyWhereOneIsNeeded() {
        Selector selector = choosing("^high,low,shy,coy");
        assertThat(selector.all(PMI)).isEmpty();
        assertThatThrownBy(() -> selector.one(PMI)).hasMessageContaining("all are left out");
    }

    @Test
    void allPassesOverThoseThatDeclineUnlessTheUserNamedThem() {
        assertThat(choosing("").all(PMI)).extracting(Selector.Chosen::name).containsExactly("high", "low");
        assertThatThrownBy(() -> choosing("high,shy").all(PMI))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("shy: its library is missing");
    }

    @Test
    void inTurnLoadsEachOnlyWhenItsTurnComes() {
        Iterator<Part> parts = choosing("").inTurn(PMI).iterator();
        assertThat(parts.next().name()).isEqualTo("high");
        assertThat(catalog.loaded).containsExactly("shy", "high");
        assertThat(parts.next().name()).isEqualTo("low");
        assertThat(parts.hasNext()).isFalse();
    }

    @Test
    void oneWhoseVariableIsUnsetIsPassedOverUnloaded() {
        catalog.needing("pmi", "batch", 99, "JOB");
        assertThat(choosing("").one(PMI).name()).isEqualTo("high");
        assertThat(choosing("").inTurn(PMI).iterator().next().name()).isEqualTo("high");
        assertThatThrownBy(() -> choosing("batch").one(PMI)).hasMessageContaining("batch: JOB is not set");
        assertThatThrownBy(choosing("batch").inTurn(PMI).iterator()::hasNext)
                .hasMessageContaining("batch: JOB is not set");
        assertThat(catalog.loaded).doesNotContain("batch");

        TestNode inJob = new TestNode(0, new VirtualLoop()).withVariable("JOB", "1");
        assertThat(new Selector(catalog, new Settings(), inJob).one(PMI).name()).isEqualTo("batch");
    }

    @Test
    void aBrokenComponentStopsOnlyARunThatReachesIt() {
        catalog.broken("pmi", "rotten", 99);
        assertThatThrownBy(() -> choosing("").one(PMI)).hasMessageContaining("cannot load rotten");
        assertThat(choosing("^rotten").one(PMI).name()).isEqualTo("high");
    }

    @Test
    void aComponentOfTheWrongTypeIsRefused() {
        catalog.making("pmi", "alien", 99, () -> new Component() {});
        assertThatThrownBy(() -> choosing("").one(PMI))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("pmi-alien does not implement " + Part.class.getName());
    }
}
