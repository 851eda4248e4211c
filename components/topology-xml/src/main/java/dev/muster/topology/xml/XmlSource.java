package dev.muster.topology.xml;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.core.Refusal;
import dev.muster.rmaps.Topology;
import dev.muster.services.Services;
import dev.muster.topology.HwlocXml;
import dev.muster.topology.TopologyQuery;
import dev.muster.topology.TopologySource;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads a file that hwloc wrote earlier, so that the host needs no hwloc. */
@Provides(framework = TopologySource.FRAMEWORK, name = "xml", priority = 20)
public final class XmlSource implements TopologySource {
    private static final String VARIABLE = "HWLOC_XMLFILE";
    private static final Parameter<String> FILE = Parameter.text(
            "topology_xml_file",
            "",
            "A host's topology in hwloc's XML, with %h for what the host calls itself; empty is HWLOC_XMLFILE");

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(FILE);
    }

    @Override
    public Optional<Runnable> read(Node node, TopologyQuery query, Consumer<Topology> found, Consumer<Refusal> failed) {
        String named = node.get(FILE).replace("%h", node.hostName());
        String file = named.isEmpty()
                ? query.variables()
                        .text(VARIABLE)
                        .or(() -> node.environment().text(VARIABLE))
                        .orElse("")
                : named;
        if (file.isEmpty()) {
            return Optional.empty();
        }
        Services.of(node).newWorker().call(() -> HwlocXml.read(query.resolve(file)), found, problem -> {
            if (!(problem instanceof Refusal)) {
                throw new IllegalStateException(problem);
            }
            failed.accept(new Refusal(
                    String.valueOf(problem.getMessage()).lines().findFirst().orElse(""),
                    "Mend or unset " + (named.isEmpty() ? VARIABLE : FILE.name())
                            + ". 'lstopo-no-graphics --of xml FILE' writes such a file."));
        });
        return Optional.of(() -> {});
    }

    @Override
    public void examine(Node node) {
        if (!node.get(FILE).isEmpty()) {
            Topology _ = HwlocXml.read(node.get(FILE).replace("%h", node.hostName()));
        }
    }
}
