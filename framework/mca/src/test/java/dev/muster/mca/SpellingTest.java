package dev.muster.mca;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpellingTest {
    private static final List<String> CHOICES = List.of("tree", "binomial", "binomials", "ring");

    @ParameterizedTest
    @CsvSource({"tre, tree", "treee, tree", "tere, tree", "trie, tree", "bynomail, binomial", "binomialss, binomials"})
    void findsTheNearestWithinASlipOrTwo(String typed, String meant) {
        assertThat(Spelling.suggestion(typed, CHOICES)).isEqualTo("Did you mean " + meant + "? ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "tr", "trap", "bynamail", "hypercube"})
    void suggestsNothingForAnotherWord(String typed) {
        assertThat(Spelling.suggestion(typed, CHOICES)).isEmpty();
    }
}
