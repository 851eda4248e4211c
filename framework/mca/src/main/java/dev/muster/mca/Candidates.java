package dev.muster.mca;

import dev.muster.core.Component;
import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The components that the user's settings allow on a node, and whether each can serve there. */
record Candidates(Catalog catalog, Settings settings, Node node) {

    /** The preferred comes first. */
    List<ComponentInfo> allowed(Framework<?> framework) {
        return allowed(catalog, settings, framework);
    }

    private static List<ComponentInfo> allowed(Catalog catalog, Settings settings, Framework<?> framework) {
        return selection(settings, framework).among(framework.name(), catalog, settings.source(framework.name()));
    }

    /** Those of the allowed that the variables do not rule out. */
    List<ComponentInfo> possible(Framework<?> framework) {
        return possible(catalog, settings, node.environment(), framework);
    }

    static List<ComponentInfo> possible(
            Catalog catalog, Settings settings, Environment environment, Framework<?> framework) {
        List<ComponentInfo> possible = new ArrayList<>(allowed(catalog, settings, framework));
        possible.removeIf(candidate -> candidate.ruledOut(environment).isPresent());
        return possible;
    }

    /** Whether the user has listed the components to use. */
    boolean areNamed(Framework<?> framework) {
        return !selection(settings, framework).excludes();
    }

    private static Selection selection(Settings settings, Framework<?> framework) {
        return Selection.parse(framework.name(), settings.get(framework.selection()));
    }

    Optional<String> declines(Framework<?> framework, ComponentInfo candidate) {
        Optional<String> ruledOut = candidate.ruledOut(node);
        return ruledOut.isPresent() ? ruledOut : load(framework, candidate).declines(node);
    }

    <T extends Component> T load(Framework<T> framework, ComponentInfo candidate) {
        Component component = catalog.load(candidate);
        if (!framework.type().isInstance(component)) {
            throw new Refusal(
                    candidate.fullName() + " does not implement "
                            + framework.type().getName(),
                    "Mend its class, or the framework in its @Provides.");
        }
        return framework.type().cast(component);
    }

    void announce(ComponentInfo component) {
        node.log(component.framework()).info("using {}", component.name());
    }

    static Refusal noComponent(Framework<?> framework, String reasons) {
        return new Refusal(
                "no " + framework.name() + " component can be used" + reasons,
                "'muster info " + framework.name() + "' lists them, and --mca " + framework.name() + " picks one.");
    }
}
