package dev.muster.runtime;

import dev.muster.core.Ranges;
import dev.muster.routed.shared.Directory;
import dev.muster.routed.shared.Router;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.VirtualLoop;

/** A launch's channel on a head with no other daemon, so that all it sends comes back to it. */
final class LoneRouter {
    private LoneRouter() {}

    static Channel on(VirtualLoop loop) {
        Router router = new Router(new TestNode(Router.HEAD, loop));
        router.useRoutes(Wiring.alone(), Directory.NONE);
        return new Channel(router, 0, Ranges.of(Router.HEAD));
    }
}
