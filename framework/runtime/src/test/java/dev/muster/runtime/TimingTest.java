package dev.muster.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.runtime.Timing.Phase;
import org.junit.jupiter.api.Test;

class TimingTest {
    @Test
    void phasesAddUpInTheirOrderAndThoseThatNeverEndedAreLeftOut() {
        Timing timing = new Timing();
        timing.begin(5_000_000);
        timing.begin(6_000_000);
        timing.ended(Phase.PLACING, 6_000_000);
        timing.ended(Phase.DAEMONS, 2_006_000_000);
        timing.ended(Phase.PLACING, 2_006_260_000);

        assertThat(timing.report()).isEqualTo("""
                where the time went, in ms
                       1.3  finding hosts and placing ranks
                    2000.0  starting daemons
                    2001.3  total""");
    }

    @Test
    void aClockThatWasSetBackGivesNoNegativePhase() {
        Timing timing = new Timing();
        timing.begin(3_000_000);
        timing.ended(Phase.SCRIPT, 1_000_000);
        timing.ended(Phase.JVM, 4_000_000);

        assertThat(timing.report()).contains(" 0.0  launcher script", " 1.0  starting Java", " 1.0  total");
    }
}
