package dev.muster.runtime;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.grpcomm.Collectives;
import dev.muster.grpcomm.Group;
import dev.muster.grpcomm.Grpcomm;
import dev.muster.grpcomm.shared.AlgorithmRule;
import dev.muster.mca.Selector;
import dev.muster.mca.Settings;
import dev.muster.routed.shared.Directory;
import dev.muster.routed.shared.Router;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** A daemon's grpcomm components. Each is opened when an operation here picks it, or a peer's message names it. */
final class Algorithms {
    private static final String TAG_PREFIX = Grpcomm.FRAMEWORK + ".";

    private final Node node;
    private final Selector selector;
    private final Router router;
    private final List<String> allowed;
    private final Map<String, Grpcomm> loaded = new HashMap<>();
    private final Map<String, Collectives> open = new TreeMap<>();

    /** A component that the user forces, or a third party's that outranks the others, serves every operation. */
    Algorithms(Node node, Selector selector, Router router) {
        this.node = node;
        this.selector = selector;
        this.router = router;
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
            loaded.put(forced.name(), forced.component());
        }
    }

    /** Has every daemon choose among the same. */
    void pin(Settings settings) {
        settings.set(Grpcomm.FRAMEWORK, String.join(",", allowed), "the head");
    }

    /** Called with the launch message, for which earlier contributions have waited. */
    void start() {
        router.whenUnheard(tag -> {
            if (tag.startsWith(TAG_PREFIX)) {
                collectives(tag.substring(TAG_PREFIX.length(), tag.indexOf('.', TAG_PREFIX.length())));
            }
        });
    }

    void allgather(Group group, Bytes contribution, Consumer<List<Bytes>> done) {
        pick(group, false).allgather(group, contribution, done);
    }

    void barrier(Group group, Runnable done) {
        pick(group, true).allgather(group, Bytes.EMPTY, _ -> done.run());
    }

    /** Logs who has contributed to the operations under way here, and who is awaited. */
    void logProgress() {
        open.forEach((name, collectives) -> collectives
                .progress()
                .forEach(progress -> node.log(Grpcomm.FRAMEWORK).info("{}: {}", name, progress)));
    }

    private Collectives pick(Group group, boolean barrier) {
        String best = AlgorithmRule.best(group.members().size(), router.reachesAnyPeer(), barrier);
        return collectives(allowed.contains(best) ? best : allowed.getFirst());
    }

    private Collectives collectives(String name) {
        Collectives collectives = open.get(name);
        if (collectives == null) {
            Grpcomm component = loaded.containsKey(name) ? loaded.get(name) : selector.named(Frameworks.GRPCOMM, name);
            collectives = requireNonNull(component).open(node, router);
            open.put(name, collectives);
        }
        return collectives;
    }
}
