package dev.muster.rmaps.roundrobin;

import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.rmaps.Mapper;
import dev.muster.rmaps.Policy;
import dev.muster.rmaps.Rmaps;
import java.util.List;
import java.util.Optional;

/** Fills each host's slots in turn (by slot), or gives each host one rank in turn (by node). */
@Provides(framework = Rmaps.FRAMEWORK, name = "round-robin", priority = 10)
public final class RoundRobinRmaps implements Rmaps {
    public RoundRobinRmaps() {}

    @Override
    public List<String> policies() {
        return List.of("slot", "node");
    }

    @Override
    public Optional<Mapper> open(Node node, Policy policy) {
        return switch (String.join(":", policy.mapBy())) {
            case "", "slot" -> Optional.of(program -> new Dealer(program).bySlot());
            case "node" -> Optional.of(program -> new Dealer(program).byNode());
            default -> Optional.empty();
        };
    }
}
