package dev.muster.runtime;

import dev.muster.core.Node;
import dev.muster.grpcomm.Grpcomm;
import dev.muster.grpcomm.shared.AlgorithmRule;
import dev.muster.mca.Selector;
import dev.muster.mca.Settings;
import dev.muster.routed.shared.Directory;
import dev.muster.routed.shared.Router;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The grpcomm components among which a daemon picks. */
final class Algorithms {
    private final Selector selector;
    private final List<String> allowed;
    private final Map<String, Grpcomm> announced = new HashMap<>();

    /** A component that the user forces, or a third party's that outranks the others, serves every operation. */
    Algorithms(Node node, Selector selector) {
        this.selector = selector;
        selector.tryOut(Frameworks.GRPCOMM, component -> {
            Router alone = new Router(node);
            alone.useRoutes(Wiring.alone(), Directory.NONE);
            component.open(node, alone);
        });
        List<String> names = selector.allowedNames(Frameworks.GRPCOMM);
        if (names.size() > 1 && AlgorithmRule.knows(names.getFirst())) {
            allowed = names;
            node.log(Grpcomm.FRAMEWORK).info("choosing for each operation among {}", String.join(", ", names));
        } else {
            Selector.Chosen<Grpcomm> forced = selector.one(Frameworks.GRPCOMM);
            allowed = List.of(forced.name());
            announced.put(forced.name(), forced.component());
        }
    }

    /** Has every daemon choose among the same. */
    void pin(Settings settings) {
        settings.set(Grpcomm.FRAMEWORK, String.join(",", allowed), "the head");
    }

    String pick(int members, boolean reachesAnyPeer, boolean barrier) {
        return orFirst(AlgorithmRule.best(members, reachesAnyPeer, barrier));
    }

    /** Returns the name if it is allowed. A component that wraps another may use that one's tags. */
    String orFirst(String name) {
        return allowed.contains(name) ? name : allowed.getFirst();
    }

    Grpcomm component(String name) {
        return announced.computeIfAbsent(name, _ -> selector.named(Frameworks.GRPCOMM, name));
    }
}
