package dev.muster.mca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Refusal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SelectionTest {
    private final FakeCatalog catalog = new FakeCatalog()
            .with("routed", "direct", 10)
            .with("routed", "two-level", 30)
            .with("routed", "tree", 50)
            .with("routed", "binomial", 30)
            .with("plm", "ssh", 99);

    private List<String> allowed(String framework, String text) {
        return Selection.parse(framework, text).among(framework, catalog, "the test").stream()
                .map(ComponentInfo::name)
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                     | tree binomial two-level direct
            direct                 | direct
            direct,tree            | direct tree
            ' Direct , TREE,direct,' | direct tree
            two_level              | two-level
            ^tree                  | binomial two-level direct
            ^ direct,tree          | binomial two-level
            radix                  | tree
            ^radix                 | binomial two-level direct
            """)
    void namesKeepTheirOrderAndTheRestGoByPriorityThenName(String text, String expected) {
        assertThat(String.join(" ", allowed("routed", text))).isEqualTo(expected);
        assertThat(catalog.loaded).isEmpty();
    }

    @Test
    void anAliasHoldsInItsOwnFrameworkAlone() {
        assertThat(allowed("plm", "rsh")).containsExactly("ssh");
        assertThatThrownBy(() -> allowed("routed", "rsh")).hasMessageContaining("routed has no component 'rsh'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"tere", "^tere", "direct,tere"})
    void aWrongNameIsRefusedWithTheChoices(String text) {
        assertThatThrownBy(() -> allowed("routed", text))
                .isInstanceOf(Refusal.class)
                .hasMessage("""
                routed has no component 'tere' (from the test)
                Did you mean tree? The choices are: tree, binomial, two-level, direct.""");
    }

    @ParameterizedTest
    @ValueSource(strings = {"tree,^direct", "^tree,^direct", "^^tree"})
    void aCaretStandsOnlyBeforeTheWholeList(String text) {
        assertThatThrownBy(() -> allowed("routed", text))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll("'" + text + "'", "one ^");
    }
}
