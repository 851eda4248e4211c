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
        return List.of(
                "slot",
                "node",
                "hwthread",
                "core",
                "l1cache",
                "l2cache",
                "l3cache",
                "socket",
                "package",
                "numa",
                "board");
    }

    @Override
    public Optional<Mapper> open(Node node, Policy policy) {
        List<String> words = policy.mapBy();
        if (words.size() == 2 && words.getLast().equals("span") && policy.file().isEmpty()) {
            Optional<Level> part = Level.named(words.getFirst()).filter(level -> level != Level.NODE);
            if (part.isPresent()) {
                return Optional.of(new Span(part.get()));
            }
            // To give each slot or each node of all hosts a rank in turn is what those policies do anyway.
            words = List.of(words.getFirst().replace("board", "node"));
        }
        String mapBy = words.isEmpty() ? "slot" : String.join(":", words);
        if (!policies().contains(mapBy) || policy.file().isPresent()) {
            return Optional.empty();
        }
        // A part of a node fills hosts by slot too; the runtime then deals each host's ranks to its parts.
        return mapBy.equals("node")
                ? Optional.of(program -> new RoundRobin(program).byNode())
                : Optional.of(program -> new RoundRobin(program).bySlot());
    }
}
