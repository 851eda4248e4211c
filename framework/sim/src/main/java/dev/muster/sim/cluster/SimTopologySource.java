package dev.muster.sim.cluster;

import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.core.Refusal;
import dev.muster.rmaps.Topology;
import dev.muster.rmaps.TopologyBuilder;
import dev.muster.topology.TopologyQuery;
import dev.muster.topology.TopologySource;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;

/** Gives a node's own CPUs as its full topology, after about the time that hwloc takes. */
@Provides(framework = TopologySource.FRAMEWORK, name = "sim", priority = 0, variable = SimComponent.VARIABLE)
public final class SimTopologySource extends SimComponent implements TopologySource {
    private static final Duration TIME_TO_READ = Duration.ofMillis(50);

    @Override
    public Optional<Runnable> read(Node node, TopologyQuery query, Consumer<Topology> found, Consumer<Refusal> failed) {
        Topology machine = new TopologyBuilder(node.facility(Topology.class)).build();
        return Optional.of(node.loop().after(TIME_TO_READ, () -> found.accept(machine))::cancel);
    }
}
