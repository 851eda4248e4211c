package dev.muster.rmaps.ppr;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Mapper;
import dev.muster.rmaps.Policy;
import dev.muster.rmaps.Rmaps;
import java.util.List;
import java.util.Optional;

/** Gives each node, or each part of a node, a stated number of ranks. */
@Provides(framework = Rmaps.FRAMEWORK, name = "ppr", priority = 8)
public final class PprRmaps implements Rmaps {
    private static final Parameter<Integer> COUNT = Parameter.integer("the N of --map-by", 1, 1, 10_000_000, "");

    @Override
    public List<String> policies() {
        return List.of("ppr:N:node", "ppr:N:socket (or another part)", "ppn:N:node");
    }

    @Override
    public Optional<Mapper> open(Node node, Policy policy) {
        List<String> words = policy.mapBy();
        if (words.size() != 3 || policy.file().isPresent()) {
            return Optional.empty();
        }
        Optional<Level> part = Level.named(words.get(2));
        if (words.getFirst().equals("ppr") && part.isPresent()) {
            return Optional.of(new PerPart(count(words), part.get()));
        }
        if (words.getFirst().equals("ppn") && words.get(2).equals("node")) {
            return Optional.of(new PerTurn(count(words)));
        }
        return Optional.empty();
    }

    private static int count(List<String> words) {
        return COUNT.parse(words.get(1), "the command line");
    }
}
