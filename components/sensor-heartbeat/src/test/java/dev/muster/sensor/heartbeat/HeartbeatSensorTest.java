package dev.muster.sensor.heartbeat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.sensor.Liveness;
import dev.muster.sensor.Sensor;
import dev.muster.testkit.SensorContract;
import dev.muster.testkit.VirtualLoop;
import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class HeartbeatSensorTest extends SensorContract {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    @Override
    protected Sensor component() {
        return new HeartbeatSensor();
    }

    /** One end of a link. */
    private static final class End implements Liveness.Neighbours {
        final VirtualLoop loop;
        final Heartbeat heartbeat;
        Runnable delivery = () -> {};
        long gaveUpNs = Long.MAX_VALUE;

        End(VirtualLoop loop) {
            this.loop = loop;
            heartbeat = new Heartbeat(loop, TIMEOUT, this);
        }

        @Override
        public void beat(int daemon) {
            delivery.run();
        }

        @Override
        public void silent(int daemon, String reason) {
            gaveUpNs = loop.nowNs();
        }
    }

    @Property(seed = "1", tries = 200)
    void aDaemonThatIsCutOffGivesUpBeforeItsLauncherDoes(
            @ForAll @IntRange(max = 499) int phaseMs,
            @ForAll @IntRange(min = 1000, max = 2000) int cutMs,
            @ForAll boolean bothWays) {
        VirtualLoop time = new VirtualLoop();
        End launcher = new End(time);
        time.advance(Duration.ofMillis(phaseMs));
        End daemon = new End(time);
        launcher.heartbeat.watchStarted(1);
        daemon.heartbeat.watchLauncher(0);
        launcher.delivery = () -> daemon.heartbeat.heard(0);
        daemon.delivery = () -> launcher.heartbeat.heard(1);
        time.advance(Duration.ofMillis(cutMs));

        long cutNs = time.nowNs();
        daemon.delivery = () -> {};
        if (bothWays) {
            launcher.delivery = () -> {};
        }
        time.advance(Duration.ofMinutes(1));

        assertThat(daemon.gaveUpNs - cutNs).isGreaterThan(TIMEOUT.toNanos() / 2);
        assertThat(launcher.gaveUpNs - daemon.gaveUpNs).isGreaterThanOrEqualTo(TIMEOUT.toNanos() / 10);
        assertThat(launcher.gaveUpNs - cutNs).isLessThanOrEqualTo(TIMEOUT.toNanos());
    }

    @Test
    void silenceCountsAfreshAfterASuspension() {
        End launcher = new End(loop);
        launcher.heartbeat.watchStarted(1);
        loop.advance(Duration.ofSeconds(9));
        launcher.heartbeat.suspend(true);
        loop.advance(Duration.ofHours(1));
        launcher.heartbeat.suspend(false);
        long resumedNs = loop.nowNs();
        loop.advance(Duration.ofMinutes(1));
        assertThat(Duration.ofNanos(launcher.gaveUpNs - resumedNs)).isBetween(Duration.ofSeconds(9), TIMEOUT);
    }
}
