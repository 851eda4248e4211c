package dev.muster.grpcomm.shared;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlgorithmRuleTest {
    @ParameterizedTest
    @CsvSource({
        "63, true, false, tree",
        "64, true, false, recdub",
        "65, true, false, bruck",
        "10000, true, false, bruck",
        "10000, true, true, tree",
        "10000, false, false, tree"
    })
    void picksByNumberTransportAndKind(int members, boolean reachesAnyPeer, boolean barrier, String expected) {
        assertThat(AlgorithmRule.best(members, reachesAnyPeer, barrier)).isEqualTo(expected);
    }
}
