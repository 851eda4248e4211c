package dev.muster.sensor.resusage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.odls.LocalRanks;
import dev.muster.sensor.RankHistory;
import dev.muster.sensor.Sensor;
import dev.muster.testkit.SensorContract;
import dev.muster.testkit.TestNode;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ResusageSensorTest extends SensorContract {
    @Override
    protected Sensor component() {
        return new ResusageSensor();
    }

    @Test
    void itDescribesTheLastSamplesEvenAfterTheRankHasGone() {
        long startNs = loop.nowNs();
        RankHistory history = component()
                .watchRanks(new TestNode(0, loop), () -> {
                    long seconds = (loop.nowNs() - startNs) / 1_000_000_000;
                    return seconds > 100
                            ? Map.of()
                            : Map.of(2, new LocalRanks.Usage(500 * seconds, 1024 * seconds, false));
                })
                .orElseThrow();
        assertThat(history.describe(2)).isEmpty();
        loop.advance(Duration.ofMinutes(5));
        assertThat(history.describe(2)).isEqualTo("50% CPU and 45 to 100 MB over 55 s");
    }
}
