package dev.muster.plm.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SignalTallyTest {
    private final SignalTally tally = new SignalTally();

    private List<Boolean> reports(Set<Integer> running, int... daemons) {
        List<Boolean> passed = new ArrayList<>();
        for (int daemon : daemons) {
            passed.add(tally.heard(15, daemon, running::contains, running.size()));
        }
        return passed;
    }

    @Test
    void eachSignalCountsOnce() {
        assertThat(reports(Set.of(1, 2, 3), 1, 2, 3, 3, 1, 2)).containsExactly(false, true, false, false, true, false);
    }

    @Test
    void nodesThatShutDownOneAfterTheOtherDoNotEndTheJob() {
        assertThat(reports(Set.of(1, 2, 3), 1, 1)).containsOnly(false);
        assertThat(reports(Set.of(2, 3), 2)).containsOnly(false);
    }

    @Test
    void theOnlyTaskSuffices() {
        assertThat(reports(Set.of(1), 1, 1)).containsOnly(true);
    }
}
