package dev.muster.sensor.resusage;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.odls.LocalRanks;
import dev.muster.sensor.RankHistory;
import dev.muster.sensor.Sensor;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Keeps a short history of each rank's CPU and memory, for {@code muster ps} and reports of failures. */
@Provides(framework = Sensor.FRAMEWORK, name = "resusage", priority = 40)
public final class ResusageSensor implements Sensor {
    private static final Parameter<Duration> INTERVAL =
            Parameter.seconds("sensor_resusage_interval", 5, "Seconds between samples; 0 takes none");
    private static final Parameter<Integer> SAMPLES =
            Parameter.integer("sensor_resusage_samples", 12, 2, 1000, "Samples that are kept of each rank");

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(INTERVAL, SAMPLES);
    }

    @Override
    public Optional<RankHistory> watchRanks(Node node, Supplier<Map<Integer, LocalRanks.Usage>> usage) {
        Duration interval = node.get(INTERVAL);
        return interval.isZero()
                ? Optional.empty()
                : Optional.of(new Samples(node.loop(), interval, node.get(SAMPLES), usage));
    }
}
