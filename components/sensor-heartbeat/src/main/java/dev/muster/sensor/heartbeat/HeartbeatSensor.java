package dev.muster.sensor.heartbeat;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.sensor.Liveness;
import dev.muster.sensor.Sensor;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Finds daemons that have fallen silent, since a host that crashes or is cut off closes no connection. */
@Provides(framework = Sensor.FRAMEWORK, name = "heartbeat", priority = 50)
public final class HeartbeatSensor implements Sensor {
    static final Parameter<Duration> TIMEOUT = Parameter.seconds(
            "sensor_heartbeat_timeout", 30, "Seconds within which a silent daemon counts as lost; 0 is no limit");

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(TIMEOUT);
    }

    @Override
    public Optional<Liveness> watchDaemons(Node node, Liveness.Neighbours neighbours) {
        Duration timeout = node.get(TIMEOUT);
        return timeout.isZero() ? Optional.empty() : Optional.of(new Heartbeat(node.loop(), timeout, neighbours));
    }
}
