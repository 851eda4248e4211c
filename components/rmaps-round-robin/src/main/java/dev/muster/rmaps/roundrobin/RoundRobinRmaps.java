package dev.muster.rmaps.roundrobin;

import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Mapper;
import dev.muster.rmaps.Policy;
import dev.muster.rmaps.Rmaps;
import java.util.List;
import java.util.Optional;

/** Fills each host's slots in turn (by slot), or gives each host one rank in turn (by node). */
@Provides(framework = Rmaps.FRAMEWORK, name = "round-robin", priority = 10)
public final class RoundRobinRmaps implements Rmaps {
    @Override
    public List<String> policies() {
        return List.of("slot", "node", "hwthread", "core", "socket", "package", "numa", "board");
    }

    @Override
    public Optional<Mapper> open(Node node, Policy policy) {
        List<String> words = policy.mapBy();
        if (words.size() == 2 && words.getLast().equals("span") && policy.file().isEmpty()) {
            return Level.named(words.getFirst())
                    .filter(part -> part != Level.NODE)
                    .map(Span::new);
        }
        String mapBy = policy.mapBy().isEmpty() ? "slot" : String.join(":", policy.mapBy());
        if (!policies().contains(mapBy) || policy.file().isPresent()) {
            return Optional.empty();
        }
        // A part of a node fills hosts by slot too; the runtime then deals each host's ranks to its parts.
        return mapBy.equals("node")
                ? Optional.of(program -> new RoundRobin(program).byNode())
                : Optional.of(program -> new RoundRobin(program).bySlot());
    }
}
