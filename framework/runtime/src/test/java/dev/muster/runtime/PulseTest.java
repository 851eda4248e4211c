package dev.muster.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.routed.shared.Router;
import dev.muster.testkit.VirtualLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PulseTest {
    private final VirtualLoop loop = new VirtualLoop();
    private final List<Integer> beats = new ArrayList<>();
    private final List<Integer> silent = new ArrayList<>();

    @Test
    void onlyASilentDaemonIsGivenUpAndOnlyAfterTheLimit() {
        Pulse pulse = new Pulse(loop, Duration.ofSeconds(10), beats::add, silent::add);
        List.of(Router.HEAD, 1, 2).forEach(pulse::watch);
        for (int second = 1; second <= 60; second++) {
            loop.advance(Duration.ofSeconds(1));
            pulse.heard(1);
            assertThat(silent).isEqualTo(second < 12 ? List.of() : List.of(2));
        }
        assertThat(beats).endsWith(Router.HEAD, 1);
    }

    @Test
    void aLimitOfZeroIsNone() {
        new Pulse(loop, Duration.ZERO, beats::add, silent::add).watch(1);
        loop.advance(Duration.ofDays(1));
        assertThat(beats).isEmpty();
        assertThat(silent).isEmpty();
    }
}
