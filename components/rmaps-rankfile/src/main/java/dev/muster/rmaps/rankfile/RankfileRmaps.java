package dev.muster.rmaps.rankfile;

import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.core.Refusal;
import dev.muster.rmaps.Mapper;
import dev.muster.rmaps.Policy;
import dev.muster.rmaps.Rmaps;
import java.util.List;
import java.util.Optional;

/** Takes each rank's host and cores from a file. */
@Provides(framework = Rmaps.FRAMEWORK, name = "rankfile", priority = 4)
public final class RankfileRmaps implements Rmaps {
    @Override
    public List<String> policies() {
        return List.of("rankfile:file=FILE");
    }

    @Override
    public Optional<Mapper> open(Node node, Policy policy) {
        if (!policy.mapBy().equals(List.of("rankfile"))) {
            return Optional.empty();
        }
        String file = policy.file()
                .orElseThrow(() -> new Refusal(
                        "--map-by rankfile names no file", "Write --rankfile FILE, or --map-by rankfile:file=FILE."));
        return Optional.of(Rankfile.read(file));
    }
}
