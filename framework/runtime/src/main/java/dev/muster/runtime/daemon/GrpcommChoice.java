package dev.muster.runtime.daemon;

import dev.muster.core.Node;
import dev.muster.grpcomm.Grpcomm;
import dev.muster.grpcomm.shared.AlgorithmRule;
import dev.muster.mca.Selector;
import dev.muster.routed.shared.Directory;
import dev.muster.routed.shared.Router;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.protocol.Wiring;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The grpcomm components among which a daemon picks. */
public final class GrpcommChoice {
    private final Selector selector;
    private final List<String> allowed;
    private final Map<String, Grpcomm> loaded = new HashMap<>();

    GrpcommChoice(Node node, Selector selector) {
        this.selector = selector;
        allowed = selector.allowedNames(Frameworks.GRPCOMM);
        if (picksPerOperation(allowed)) {
            node.log(Grpcomm.FRAMEWORK).info("choosing for each operation among {}", String.join(", ", allowed));
        } else {
            Grpcomm _ = component(allowed.getFirst());
        }
    }

    /** On the head: has every daemon choose among the same components, or refuses. */
    public static void pin(Node node, Selector selector) {
        selector.tryOut(Frameworks.GRPCOMM, component -> {
            Router alone = new Router(node);
            alone.useRoutes(Wiring.ALONE, Directory.NONE);
            component.open(node, alone);
        });
        List<String> names = selector.allowedNames(Frameworks.GRPCOMM);
        selector.settings()
                .set(
                        Grpcomm.FRAMEWORK,
                        picksPerOperation(names)
                                ? String.join(",", names)
                                : selector.first(Frameworks.GRPCOMM).name(),
                        "the head");
    }

    /** A component that the user forces, or a third party's that outranks the others, serves every operation. */
    private static boolean picksPerOperation(List<String> names) {
        return names.size() > 1 && AlgorithmRule.knows(names.getFirst());
    }

    String pick(int members, boolean reachesAnyPeer, boolean barrier) {
        return orFirst(AlgorithmRule.best(members, reachesAnyPeer, barrier));
    }

    /** Returns the name if it is allowed. A component that wraps another may use that one's tags. */
    String orFirst(String name) {
        return allowed.contains(name) ? name : allowed.getFirst();
    }

    Grpcomm component(String name) {
        return loaded.computeIfAbsent(name, _ -> selector.named(Frameworks.GRPCOMM, name));
    }
}
