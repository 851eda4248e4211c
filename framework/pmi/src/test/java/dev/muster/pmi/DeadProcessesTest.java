package dev.muster.pmi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Ranges;
import org.junit.jupiter.api.Test;

class DeadProcessesTest {
    private final DeadProcesses dead = new DeadProcesses();

    @Test
    void aLongListIsJoinedIntoRanges() {
        for (int rank = 999; rank >= 0; rank--) {
            dead.add(Ranges.of(rank));
        }
        assertThat(dead.value()).isEqualTo("0-999");
    }

    @Test
    void aListThatStillDoesNotFitEndsWithAWholeRank() {
        for (int rank = 1000; rank < 2000; rank += 2) {
            dead.add(Ranges.of(rank));
        }
        assertThat(dead.value()).hasSize(1019).startsWith("1000,1002,").endsWith(",1406");
    }
}
