package dev.muster.runtime;

import dev.muster.routed.shared.Directory;
import dev.muster.routed.shared.Router;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.protocol.Wiring;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.VirtualLoop;

/** A launch's channel on a head with no other daemon, so that all it sends comes back to it. */
public final class LoneRouter {
    private LoneRouter() {}

    public static TypedMessenger on(VirtualLoop loop) {
        Router router = new Router(new TestNode(Router.HEAD, loop));
        router.useRoutes(Wiring.ALONE, Directory.NONE);
        return new TypedMessenger(router);
    }
}
