package dev.muster.runtime;

import dev.muster.routed.Routes;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.VirtualLoop;
import java.util.List;

/** A head's router with no other daemon, so that all it sends comes back to it. */
final class LoneRouter {
    private LoneRouter() {}

    static Router on(VirtualLoop loop) {
        Router router = new Router(new TestNode(Router.HEAD, loop));
        router.useRoutes(
                new Routes() {
                    @Override
                    public int size() {
                        return 1;
                    }

                    @Override
                    public int parent(int member) {
                        throw new IllegalArgumentException("the root has no parent");
                    }

                    @Override
                    public int[] children(int member) {
                        return new int[0];
                    }
                },
                List.of());
        return router;
    }
}
