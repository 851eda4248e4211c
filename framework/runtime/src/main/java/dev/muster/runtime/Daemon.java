package dev.muster.runtime;

import dev.muster.core.Component;
import dev.muster.core.Node;
import dev.muster.mca.Framework;
import dev.muster.mca.Selector;
import dev.muster.mca.Settings;
import dev.muster.routed.shared.Router;
import java.util.function.Function;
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
        Examination.serve(this);
    }

    /** Chooses a component on the head, and has every daemon use the same. */
    <T extends Component> T pin(Framework<T> framework, Settings settings) {
        return pin(framework, settings, component -> component);
    }

    /** The same, with the first component that can be opened. */
    <T extends Component, R> R pin(Framework<T> framework, Settings settings, Function<T, R> open) {
        return selector.retry(() -> {
            Selector.Chosen<T> chosen = selector.one(framework);
            R opened = open.apply(chosen.component());
            settings.set(framework.name(), chosen.name(), "the head");
            return opened;
        });
    }

    /** Makes it ready for the launch message. */
    Algorithms serve() {
        Algorithms algorithms = new Algorithms(node, selector, router);
        router.listen(Tags.LAUNCH, (head, message) -> {
            job = new LocalJob(this, algorithms, JobSpec.read(message));
            algorithms.start();
        });
        return algorithms;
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
