package dev.muster.runtime.restartfiles;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Refusal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilePatternTest {
    @ParameterizedTest
    @CsvSource({
        "state.cpt, state.cpt, true",
        "state.cpt, stateXcpt, false",
        "./a+b/, a+b/deep/file, true",
        "*.rst, .hidden.rst, false",
        "*.rst, sub/a.rst, false",
        "p*/U, p12/U, true",
        "p*/U, p12, false",
        "r.[!a-c]?, r.d1, true",
        "r.[!a-c]?, r.b1, false",
        "[[]x], [x], true",
        "r.{rank}, r.007, true",
        "r.{rank}, r.base, false",
        "/scratch/run/r.*, r.1, true",
        "../out/*/r, a/r, true"
    })
    void matchesAsAShellDoes(String pattern, String name, boolean expected) {
        assertThat(new FilePattern(pattern).matches(name)).isEqualTo(expected);
    }

    @Test
    void namesStartBelowTheFixedFoldersOfAPatternThatLeavesTheWorkingFolder() {
        assertThat(new FilePattern("out/r.*").base()).isEmpty();
        assertThat(new FilePattern("/scratch/p*/r").base()).isEqualTo("/scratch");
        assertThat(new FilePattern("../out/r").base()).isEqualTo("../out");
    }

    @Test
    void aWildcardLeavesAllDigitsToTheRank() {
        assertThat(new FilePattern("r*{rank}").rankIn("r.100.12")).isEqualTo(12);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "/", ".", "..", "*/../a", "a[", "a[9-0]", "**/a", "a.{x,y}", "{rank}/{rank}"})
    void aMalformedPatternIsRefused(String pattern) {
        assertThatThrownBy(() -> new FilePattern(pattern))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("'" + pattern + "'");
    }
}
