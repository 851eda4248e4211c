package dev.muster.runtime;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Node;
import dev.muster.core.ProcessName;
import dev.muster.core.Refusal;
import dev.muster.mca.Selector;
import dev.muster.plm.Target;
import dev.muster.rmaps.Topology;
import dev.muster.routed.Routed;
import dev.muster.routed.shared.Router;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** A daemon other than the head. It lives as long as its standard input and its ways to the head do. */
public final class RemoteDaemon implements Links.Upstream {
    private final Briefing briefing;
    private final Daemon daemon;
    private final Links links;
    private final Consumer<Optional<String>> finished;
    private int era;
    private boolean ending;

    /**
     * Reports to its launcher and starts its children, or refuses.
     *
     * @param launchStream its standard input and output
     * @param finished gets, when nothing is left of its ranks and children, what went wrong if anything did
     */
    public RemoteDaemon(
            Node node,
            Selector selector,
            Briefing briefing,
            Conduit launchStream,
            Consumer<Optional<String>> finished) {
        this.briefing = briefing;
        this.finished = finished;
        selector.prepare(
                List.of(Frameworks.OOB, Frameworks.ODLS, Frameworks.ROUTED),
                List.of(Frameworks.PMI, Frameworks.SENSOR));
        selector.requirePlugins(Frameworks.ODLS, false);
        selector.requirePlugins(Frameworks.PMI, true);
        selector.requirePlugins(Frameworks.SENSOR, true);
        daemon = new Daemon(node, selector);
        Router router = daemon.router();
        Routed routed = selector.one(Frameworks.ROUTED).component();
        daemon.useRouted(routed);
        daemon.serve();
        links = new Links(
                daemon,
                selector.one(Frameworks.OOB).component(),
                briefing.secret(),
                briefing.resilient(),
                () -> selector.one(Frameworks.PLM).component(),
                briefing.installation().daemonCommand(),
                this);
        router.listen(Tags.WIRE_UP, (parent, message) -> {
            Wiring wiring = Wiring.read(message);
            if (wiring.era() > era) {
                era = wiring.era();
                wiring.install(daemon, links);
            }
        });
        router.listen(Tags.DISMISS, (head, nothing) -> end(true, Optional.empty()));
        connect(launchStream);
        links.watchLauncher(briefing.launcher());
        Bytes contact = links.transport().contactAt(node.hostName()).isPresent()
                ? Bytes.EMPTY
                : links.transport().contact();
        report(
                Tags.DAEMON_UP,
                new DaemonReport(router.self(), briefing.launcher(), contact, node.facility(Topology.class)).encode());
        if (briefing.alongTree()) {
            startChildren(node, WaveTree.of(node, routed, briefing.wave()).children(router.self()));
        }
    }

    private void connect(Conduit launchStream) {
        ProcessName launcher = ProcessName.daemon(briefing.launcher());
        if (!links.transport().adopt(launcher, launchStream)) {
            links.transport().learn(launcher, briefing.launcherContact());
            launchStream.onReadable(() -> {
                if (launchStream.read() == null) {
                    end(Optional.empty());
                }
            });
        }
    }

    private void startChildren(Node node, List<Target> children) {
        if (children.isEmpty()) {
            return;
        }
        Briefing theirs = new Briefing(
                briefing.installation(),
                briefing.secret(),
                briefing.settings(),
                node.self().rank(),
                links.transport().contact(),
                briefing.wave(),
                true,
                briefing.resilient());
        try {
            links.start(children, theirs, Durations.part(node.get(Frameworks.LAUNCH_TIMEOUT), 2));
        } catch (Refusal e) {
            // Such as a node with no ssh client. The head then starts them.
            children.forEach(child -> links.ended(child.index(), e.getMessage()));
        }
    }

    /** Ends its ranks and its children, and then itself. */
    public void end(Optional<String> why) {
        end(briefing.resilient(), why);
    }

    /** Ranks that may be started elsewhere get no grace. */
    private void end(boolean atOnce, Optional<String> why) {
        if (!ending) {
            ending = true;
            Countdown both = new Countdown(2, () -> finished.accept(why));
            daemon.abandonRanks(atOnce, both);
            links.close(both);
        }
    }

    @Override
    public void report(String tag, Bytes news) {
        daemon.router().sendToNeighbour(briefing.launcher(), tag, news);
    }

    @Override
    public boolean cutOffBy(int peer, String reason, boolean silent) {
        boolean cutOff = peer == briefing.launcher()
                || (!briefing.resilient() && daemon.router().isParent(peer));
        if (cutOff) {
            end(
                    briefing.resilient(),
                    era > 0
                            ? Optional.empty()
                            : Optional.of("The daemon there cannot reach the one that started it: " + reason));
        }
        return cutOff;
    }
}
