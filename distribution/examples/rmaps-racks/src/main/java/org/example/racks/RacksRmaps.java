package org.example.racks;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.rmaps.Mapper;
import dev.muster.rmaps.Policy;
import dev.muster.rmaps.Rmaps;
import java.util.List;
import java.util.Optional;

/**
 * Gives each rack one rank in turn, so that neighbouring ranks do not share a switch or a power supply. Its priority is
 * below round-robin's, so it maps only under {@code --map-by rack} or {@code --mca rmaps racks}.
 */
@Provides(framework = Rmaps.FRAMEWORK, name = "racks", priority = 5)
public final class RacksRmaps implements Rmaps {
    private static final Parameter<Layout> LAYOUT = Parameter.of(
            "rmaps_racks_layout",
            "",
            "racks such as a=node[1-4];b=node5,node6, with no host in two",
            "Which hosts are in which rack. Without it, each host is a rack.",
            Layout::parse);

    public RacksRmaps() {}

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(LAYOUT);
    }

    @Override
    public List<String> policies() {
        return List.of("rack");
    }

    @Override
    public Optional<Mapper> open(Node node, Policy policy) {
        boolean ours = policy.mapBy().isEmpty() || policy.mapBy().equals(policies());
        return ours && policy.file().isEmpty() ? Optional.of(new RackMapper(node.get(LAYOUT))) : Optional.empty();
    }
}
