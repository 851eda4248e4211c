package dev.muster.runtime;

import dev.muster.core.Node;
import dev.muster.grpcomm.Collectives;
import dev.muster.grpcomm.Grpcomm;
import dev.muster.mca.Selector;
import org.jspecify.annotations.Nullable;

/** What every daemon does, the head too: it routes, takes part in collectives, and runs its share of the job. */
final class Daemon {
    private final Node node;
    private final Selector selector;
    private final Router router;
    private @Nullable LocalJob job;

    Daemon(Node node, Selector selector) {
        this.node = node;
        this.selector = selector;
        this.router = new Router(node);
    }

    void serve(Grpcomm grpcomm) {
        Collectives collectives = grpcomm.open(node, router);
        router.listen(Tags.LAUNCH, (head, message) -> job = new LocalJob(this, collectives, JobSpec.read(message)));
    }

    /** Ends the ranks here without being told to, and calls back when they are gone. */
    void abandonJob(Runnable gone) {
        if (job == null) {
            gone.run();
        } else {
            job.abandon(gone);
        }
    }

    Node node() {
        return node;
    }

    Selector selector() {
        return selector;
    }

    Router router() {
        return router;
    }
}
