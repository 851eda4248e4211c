package dev.muster.runtime.daemon;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Component;
import dev.muster.core.Node;
import dev.muster.errmgr.Failure;
import dev.muster.mca.Framework;
import dev.muster.mca.Selector;
import dev.muster.oob.Lane;
import dev.muster.rmaps.Topology;
import dev.muster.routed.Routed;
import dev.muster.routed.Routes;
import dev.muster.routed.shared.Router;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.Countdown;
import dev.muster.runtime.containers.SharedContainer;
import dev.muster.runtime.hooks.NodeHooks;
import dev.muster.runtime.protocol.DaemonMessages.CheckHost;
import dev.muster.runtime.protocol.DaemonMessages.ForgetLaunch;
import dev.muster.runtime.protocol.DaemonMessages.HostChecked;
import dev.muster.runtime.protocol.LaunchChannel;
import dev.muster.runtime.protocol.LaunchMessages.AreRanksGone;
import dev.muster.runtime.protocol.LaunchMessages.LaunchNotArrived;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.protocol.NeighbourMessenger;
import dev.muster.runtime.protocol.Wiring;
import dev.muster.runtime.topology.NodeTopology;
import dev.muster.runtime.topology.TopologyMessages.ReadTopology;
import dev.muster.sstore.Store;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What every daemon does, the head too: it routes messages, and runs its share of each launch. */
public final class Daemon {
    private final Node node;
    private final Selector selector;
    private final Router router;
    private final Map<Integer, NodeLaunch> launches = new LinkedHashMap<>();
    private final SharedContainer sharedContainer = new SharedContainer();
    private final Map<Integer, Store> headStores = new HashMap<>();
    /** By their channels. */
    private final Map<Integer, NodeHooks> hooks = new LinkedHashMap<>();

    private int newestLaunch = -1;
    private int launchesMade;
    private @Nullable Routed routed;
    private @Nullable NodeTopology topology;

    public Daemon(Node node, Selector selector) {
        this.node = node;
        this.selector = selector;
        this.router = new Router(node);
        NeighbourMessenger neighbours = new NeighbourMessenger(router);
        neighbours.listen(
                CheckHost.class,
                (doctor, order) -> new HostCheck(node, findings -> neighbours.send(doctor, new HostChecked(findings)))
                        .start(selector, order.conditions(), order.directory()));
        neighbours.listen(ReadTopology.class, (_, question) -> {
            if (topology == null) {
                topology = new NodeTopology(node, selector, new TypedMessenger(router));
            }
            topology.answer(question);
        });
        neighbours.listen(LaunchSpec.class, (_, spec) -> {
            newestLaunch = spec.id();
            launches.put(spec.id(), new NodeLaunch(this, spec, headStores.remove(spec.id())));
            router.whenUnheard(this::unheard);
        });
        router.whenUnheard(this::unheard);
        neighbours.listen(ForgetLaunch.class, (_, message) -> {
            NodeLaunch launch = launches.remove(message.id());
            if (launch != null) {
                launch.removeFiles();
            }
            router.forget(LaunchChannel.prefixOf(message.id()));
        });
    }

    /** A message may come before its launch does, or after that is over. */
    private void unheard(String tag) {
        int id = LaunchChannel.launchOf(tag);
        NodeLaunch launch = launches.get(id);
        if (launch != null) {
            launch.unheard(tag.substring(LaunchChannel.prefixOf(id).length()));
        } else if (id >= 0 && id <= newestLaunch) {
            router.forget(LaunchChannel.prefixOf(id));
        } else if (tag.equals(LaunchChannel.prefixOf(id) + TypedMessenger.tag(AreRanksGone.class))) {
            String answer = LaunchChannel.prefixOf(id) + TypedMessenger.tag(LaunchNotArrived.class);
            router.sendDirect(Router.HEAD, answer, Lane.CONTROL, Bytes.EMPTY);
        }
    }

    /** Returns the hooks of the launch's job, if it has any and the launch has ranks here. */
    @Nullable
    NodeHooks hooksOf(LaunchSpec spec) {
        int channel = spec.hookChannel();
        if (channel == LaunchSpec.NO_HOOKS || spec.ranksOf(router.self()).isEmpty()) {
            return null;
        }
        return hooks.computeIfAbsent(
                channel,
                _ -> new NodeHooks(
                        node,
                        selector,
                        router,
                        spec,
                        new RankEnvironment(node, spec, 0, selector.catalog()).shared(),
                        () -> hooks.remove(channel)));
    }

    /** Ends the ranks here without being told to, runs their jobs' epilogs, and calls back. */
    void abandonRanks(Consumer<Failure> epilogFailed, Runnable over) {
        Countdown ranksGone = new Countdown(launches.size() + 1, () -> {
            Countdown epilogsRun = new Countdown(hooks.size() + 1, over);
            for (NodeHooks ofJob : List.copyOf(hooks.values())) {
                ofJob.abandon(epilogFailed, epilogsRun);
            }
            epilogsRun.run();
        });
        List.copyOf(launches.values()).forEach(launch -> launch.abandon(ranksGone));
        ranksGone.run();
    }

    /** The scheduler has sent SIGTERM to the ranks here. {@code alone} runs if the head leaves a job running all the same. */
    public void ranksTerminated(Runnable alone) {
        List.copyOf(launches.values()).forEach(launch -> launch.terminated(alone));
    }

    /** On the head: chooses the first component that can be opened, and has every daemon use the same. */
    public <T extends Component, R> R pin(Framework<T> framework, Function<T, R> open) {
        return selector.retry(() -> {
            Selector.Chosen<T> chosen = selector.one(framework);
            R opened = open.apply(chosen.component());
            selector.settings().set(framework.name(), chosen.name(), "the head");
            return opened;
        });
    }

    /** On the head: returns the id for a new launch. */
    public int nextLaunch() {
        return launchesMade++;
    }

    SharedContainer sharedContainer() {
        return sharedContainer;
    }

    /** Counts the ranks of all jobs on this node. */
    int ranksAlive() {
        int alive = 0;
        for (NodeLaunch launch : launches.values()) {
            alive += launch.ranksAlive();
        }
        return alive;
    }

    /** On the head: has its own ranks in the launch use the store that it has opened already. */
    public void shareStore(int launch, Store store) {
        headStores.put(launch, store);
    }

    public void useRouted(Routed chosen) {
        routed = chosen;
    }

    public Routes treeOver(int members) {
        return members == 1 ? Wiring.ALONE : requireNonNull(routed).open(node, members);
    }

    /** This node's topology, which is the full one from the time that a job has needed it. */
    public Topology machine() {
        return topology == null ? node.facility(Topology.class) : topology.machine();
    }

    public Node node() {
        return node;
    }

    public Selector selector() {
        return selector;
    }

    public Router router() {
        return router;
    }
}
