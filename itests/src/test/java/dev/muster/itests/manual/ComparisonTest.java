package dev.muster.itests.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The comparison must refuse what differs, or the guides could go stale unseen. */
class ComparisonTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            '',                     a;b,       a;b,       true
            '',                     a;b,       b;a,       false
            '',                     a,         a;b,       false
            '',                     a;b,       a,         false
            '',                     '',        a,         false
            '',                     a;...;d,   a;b;c;d,   true
            '',                     a;...;d,   a;b;c,     false
            '',                     pid 1 ran, pid 2 ran, true
            <!-- any order -->,     a;b,       b;a,       true
            <!-- any order -->,     a;b,       b;a;a,     false
            <!-- any order -->,     a;a;...,   b;a,       false
            <!-- varies: \\d+ s -->, in 1 s,    in 20 s,   true
            <!-- varies: \\d+ s -->, in 1 s,    at 20 s,   false
            """)
    void outputIsCompared(String comment, String shown, String printed, boolean accepted) {
        Guide guide = new Guide(comment + "\n```console\n$ command\n" + shown.replace(';', '\n') + "\n```\n");
        assertThat(guide.steps().getFirst().accepts(0, printed.replace(';', '\n')))
                .isEqualTo(accepted);
    }

    @Test
    void aCommandMayFailOnlyWhereThePageShowsItsStatus() {
        Guide guide = new Guide("```console\n$ one\n$ two \\\n  more\n$ echo $?\n3\n```\n");
        assertThat(guide.steps().stream().map(step -> step.accepts(3, ""))).containsExactly(false, true, false);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"```sh\nmuster run\n```", "  ```console\n  $ true\n  ```", "<!-- not run -->", "<!-- vary: 1 -->"
            })
    void noBlockEscapesTheTestInSilence(String page) {
        assertThatIllegalArgumentException().isThrownBy(() -> new Guide(page));
    }
}
