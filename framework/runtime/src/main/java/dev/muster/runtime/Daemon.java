package dev.muster.runtime;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Component;
import dev.muster.core.Node;
import dev.muster.mca.Framework;
import dev.muster.mca.Selector;
import dev.muster.mca.Settings;
import dev.muster.routed.Routed;
import dev.muster.routed.Routes;
import dev.muster.routed.shared.Router;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What every daemon does, the head too: it routes, takes part in collectives, and runs its share of each launch. */
final class Daemon {
    private final Node node;
    private final Selector selector;
    private final Router router;
    private final Map<Integer, LocalJob> launches = new LinkedHashMap<>();
    private int newestLaunch = -1;
    private int launchesMade;
    private @Nullable Routed routed;
    private final Map<Integer, SavedState> savedOfLaunch = new HashMap<>();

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

    /** Makes it ready for launch messages. */
    Algorithms serve() {
        Algorithms algorithms = new Algorithms(node, selector);
        router.listen(Tags.LAUNCH, (head, message) -> {
            JobSpec spec = JobSpec.read(message);
            newestLaunch = spec.scope().id();
            launches.put(newestLaunch, new LocalJob(this, algorithms, spec));
            router.whenUnheard(this::unheard);
        });
        router.listen(Tags.FORGET, (head, message) -> {
            int launch = message.integer();
            savedOfLaunch.remove(launch);
            Optional.ofNullable(launches.remove(launch)).ifPresent(LocalJob::forget);
            router.forget(Channel.prefixOf(launch));
        });
        return algorithms;
    }

    /** A message may come before its launch does, or after that is over. */
    private void unheard(String tag) {
        int id = Channel.launchOf(tag);
        LocalJob launch = launches.get(id);
        if (launch != null) {
            launch.unheard(tag.substring(Channel.prefixOf(id).length()));
        } else if (id >= 0 && id <= newestLaunch) {
            router.forget(Channel.prefixOf(id));
        }
    }

    /** Ends the ranks here without being told to, and calls back when they are gone. */
    void abandonRanks(boolean atOnce, Runnable gone) {
        Countdown all = new Countdown(launches.size() + 1, gone);
        List.copyOf(launches.values()).forEach(launch -> launch.abandon(atOnce, all));
        all.run();
    }

    /** On the head: returns the id for a new launch. */
    int nextLaunch() {
        return launchesMade++;
    }

    /** Only the head has them. */
    void useSnapshots(int launch, SavedState snapshots) {
        savedOfLaunch.put(launch, snapshots);
    }

    SavedState savedOf(int launch) {
        return savedOfLaunch.getOrDefault(launch, SavedState.NONE);
    }

    void useRouted(Routed chosen) {
        routed = chosen;
    }

    Routes treeOver(int members) {
        return members == 1 ? Wiring.alone() : requireNonNull(routed).open(node, members);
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
