package dev.muster.runtime.daemon;

import dev.muster.core.Node;
import dev.muster.grpcomm.Bid;
import dev.muster.grpcomm.Grpcomm;
import dev.muster.grpcomm.OperationFacts;
import dev.muster.grpcomm.shared.Bidding;
import dev.muster.mca.ComponentInfo;
import dev.muster.mca.Selector;
import dev.muster.routed.shared.Directory;
import dev.muster.routed.shared.Router;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.protocol.Wiring;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The grpcomm components among which a daemon picks. */
public final class GrpcommChoice {
    private final Node node;
    private final Selector selector;
    private final List<ComponentInfo> allowed;
    private final Map<String, Grpcomm> inUse = new HashMap<>();

    GrpcommChoice(Node node, Selector selector) {
        this.node = node;
        this.selector = selector;
        allowed = selector.allowed(Frameworks.GRPCOMM);
        if (allowed.size() > 1) {
            node.log(Grpcomm.FRAMEWORK)
                    .info(
                            "choosing for each operation among {}",
                            String.join(", ", selector.allowedNames(Frameworks.GRPCOMM)));
            selector.requirePlugins(Frameworks.GRPCOMM, true);
        } else {
            Grpcomm _ = component(allowed.getFirst().name());
        }
    }

    /** On the head: has every daemon choose among the same components, or refuses. */
    public static void pin(Node node, Selector selector) {
        selector.tryOut(Frameworks.GRPCOMM, component -> {
            Router alone = new Router(node);
            alone.useRoutes(Wiring.ALONE, Directory.NONE);
            component.open(node, alone);
        });
        List<String> names = selector.retry(() -> bidders(node, selector));
        selector.settings()
                .set(
                        Grpcomm.FRAMEWORK,
                        names.size() > 1
                                ? String.join(",", names)
                                : selector.first(Frameworks.GRPCOMM).name(),
                        "the head");
    }

    /**
     * Leaves out the plug-ins that would never serve, so that no daemon or rank needs their jars. Built-in components all
     * bid, and are not loaded to be asked.
     */
    private static List<String> bidders(Node node, Selector selector) {
        List<String> names = new ArrayList<>();
        for (ComponentInfo candidate : selector.allowed(Frameworks.GRPCOMM)) {
            if (!candidate.isPlugin()) {
                names.add(candidate.name());
            } else if (!selector.declines(Frameworks.GRPCOMM, candidate)) {
                Bid bid = selector.load(Frameworks.GRPCOMM, candidate).bid(node, OperationFacts.barrier(1));
                if (bid != Bid.ABSTAIN) {
                    names.add(candidate.name());
                } else if (names.isEmpty()) {
                    return List.of(candidate.name());
                }
            }
        }
        return names;
    }

    /** Whether the head has {@linkplain #pin pinned} several components, none of which can be missing here. */
    static boolean isAmongBuiltIn(Selector selector) {
        return selector.catalog().plugins().isEmpty()
                && selector.settings()
                        .texts()
                        .getOrDefault(Grpcomm.FRAMEWORK, "")
                        .contains(",");
    }

    String pick(OperationFacts operation) {
        return Bidding.winner(allowed, candidate -> selector.load(Frameworks.GRPCOMM, candidate), node, operation)
                .name();
    }

    /** Returns the name if it is allowed. A component that wraps another may use that one's tags. */
    String orFirst(String name) {
        return named(name).name();
    }

    Grpcomm component(String name) {
        return inUse.computeIfAbsent(name, _ -> selector.use(Frameworks.GRPCOMM, named(name)));
    }

    private ComponentInfo named(String name) {
        for (ComponentInfo candidate : allowed) {
            if (candidate.name().equals(name)) {
                return candidate;
            }
        }
        return allowed.getFirst();
    }
}
