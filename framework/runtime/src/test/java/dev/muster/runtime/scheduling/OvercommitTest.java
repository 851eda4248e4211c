package dev.muster.runtime.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testkit.VirtualLoop;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class OvercommitTest {
    private final VirtualLoop loop = new VirtualLoop();
    private double busy = 0.2;
    private final Overcommit overcommit = new Overcommit(loop, () -> busy);

    private double after(int jobs, int millisEach, boolean othersWait) {
        for (int job = 0; job < jobs; job++) {
            loop.advance(Duration.ofMillis(millisEach));
            overcommit.jobEnded(othersWait);
        }
        return overcommit.factor();
    }

    @Test
    void shortJobsShareIdleCoresUntilThoseAreBusy() {
        overcommit.firstJobSubmitted();
        assertThat(after(1, 300, true)).isEqualTo(4);
        assertThat(after(20, 300, true)).isEqualTo(8);
        busy = 1;
        assertThat(after(30, 300, true)).isEqualTo(1);
    }

    @Test
    void longJobsNeverShare() {
        assertThat(after(20, 4000, true)).isEqualTo(1);
    }

    @Test
    void idleCoresSayNothingWhileNoJobWaits() {
        assertThat(after(20, 300, false)).isEqualTo(1);
    }

    @Test
    void sharingEndsWhenJobsStopEnding() {
        assertThat(after(2, 300, true)).isEqualTo(4);
        loop.advance(Duration.ofSeconds(4));
        assertThat(overcommit.factor()).isEqualTo(1);
        assertThat(after(1, 300, true)).isEqualTo(1);
    }
}
