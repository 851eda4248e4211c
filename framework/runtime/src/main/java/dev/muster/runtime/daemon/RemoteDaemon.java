package dev.muster.runtime.daemon;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Node;
import dev.muster.core.ProcessName;
import dev.muster.core.Refusal;
import dev.muster.mca.Selector;
import dev.muster.plm.Target;
import dev.muster.rmaps.Topology;
import dev.muster.routed.Routed;
import dev.muster.routed.shared.Directory;
import dev.muster.routed.shared.Router;
import dev.muster.runtime.Countdown;
import dev.muster.runtime.Durations;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.limits.NodeLimit;
import dev.muster.runtime.link.LaunchTree;
import dev.muster.runtime.link.Links;
import dev.muster.runtime.link.Starters;
import dev.muster.runtime.protocol.Briefing;
import dev.muster.runtime.protocol.DaemonMessages.DaemonLost;
import dev.muster.runtime.protocol.DaemonMessages.DaemonUp;
import dev.muster.runtime.protocol.DaemonMessages.Dismiss;
import dev.muster.runtime.protocol.DaemonMessages.Shutdown;
import dev.muster.runtime.protocol.NeighbourMessenger;
import dev.muster.runtime.protocol.Wiring;
import dev.muster.runtime.summary.Summary;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A daemon other than the head. It lives as long as the head renews its lease. */
public final class RemoteDaemon implements Links.Owner {
    /** How long the head gets to act on a loss, before it is told directly in case a relay has failed too. */
    private static final Duration REPORT_AGAIN = Duration.ofSeconds(1);

    /** The daemon reports its limits before it knows its job, and few jobs have more ranks than this. */
    private static final int RANKS_PER_CPU = 4;

    private final Node node;
    private final Briefing briefing;
    private final Daemon daemon;
    private final NeighbourMessenger neighbours;
    private final Links links;
    private final Consumer<Optional<String>> finished;
    private Directory wiring = Directory.NONE;
    private int upstream;
    private boolean ending;

    /**
     * Reports to its launcher and starts its children, or refuses.
     *
     * @param login its standard input and output, or null if it has none, in which case the caller calls {@link #loginEnded}
     * @param whyNoInput empty unless the briefing offers it the head's standard input, and it could not take that
     * @param finished gets, when nothing is left of its ranks and children, what went wrong if anything did
     */
    public RemoteDaemon(
            Node node,
            Selector selector,
            Briefing briefing,
            @Nullable Conduit login,
            String whyNoInput,
            Consumer<Optional<String>> finished) {
        this.node = node;
        this.briefing = briefing;
        this.finished = finished;
        upstream = briefing.launcher();
        selector.prepare(
                List.of(Frameworks.OOB, Frameworks.ODLS, Frameworks.ROUTED),
                List.of(Frameworks.PMI, Frameworks.SENSOR));
        selector.requirePlugins(Frameworks.ODLS, false);
        selector.requirePlugins(Frameworks.PMI, true);
        selector.requirePlugins(Frameworks.SENSOR, true);
        daemon = new Daemon(node, selector);
        neighbours = new NeighbourMessenger(daemon.router());
        Routed routed = selector.one(Frameworks.ROUTED).component();
        daemon.useRouted(routed);
        links = new Links(
                node,
                selector,
                daemon.router(),
                selector.one(Frameworks.OOB).component(),
                briefing.secret(),
                listener -> Starters.open(
                        selector.one(Frameworks.PLM).component(), node, briefing.installation(), listener),
                this);
        neighbours.listen(Wiring.class, (_, message) -> install(message));
        neighbours.listen(Dismiss.class, (_, _) -> end(Optional.empty()));
        neighbours.listen(Shutdown.class, (_, _) -> end(links::shutDown, Optional.empty()));
        connect(login);
        links.holdLeaseThrough(briefing.launcher());
        Bytes contact = links.transport().contactAt(node.hostName()).isPresent()
                ? Bytes.EMPTY
                : links.transport().contact();
        Topology machine = node.facility(Topology.class);
        List<NodeLimit> limits = node.facility(NodeLimit.Reader.class)
                .all(RANKS_PER_CPU * machine.cpus().size());
        report(new DaemonUp(node.self().rank(), briefing.launcher(), contact, machine, limits, whyNoInput));
        if (!briefing.tree().isEmpty()) {
            startChildren(LaunchTree.of(node, routed, briefing.tree())
                    .children(node.self().rank()));
        }
    }

    private void connect(@Nullable Conduit login) {
        ProcessName launcher = ProcessName.daemon(briefing.launcher());
        if (login == null) {
            links.transport().learn(launcher, briefing.launcherContact());
        } else if (!links.transport().adopt(launcher, login)) {
            links.transport().learn(launcher, briefing.launcherContact());
            login.onReadable(() -> {
                if (login.read() == null) {
                    login.onReadable(null);
                    loginEnded();
                }
            });
        }
    }

    /** The daemon that started this one has let go of it, or has ended. */
    public void loginEnded() {
        if (!outlivesLauncher()) {
            end(Optional.empty());
        } else if (!ending) {
            // A message to the launcher shows whether it has ended too.
            links.sendHeartbeat(briefing.launcher());
        }
    }

    private boolean outlivesLauncher() {
        return briefing.launcher() != Router.HEAD && links.outlivesLaunchers();
    }

    private void startChildren(List<Target> children) {
        if (children.isEmpty()) {
            return;
        }
        try {
            links.start(
                    children,
                    briefing.from(node.self().rank(), links.transport().contact()),
                    Durations.part(node.get(Frameworks.LAUNCH_TIMEOUT), 2));
        } catch (Refusal e) {
            // A node may lack the launcher's program, for example. The head then starts them.
            links.refused(children, e);
        }
    }

    private void install(Wiring newer) {
        if (newer.era() > wiring.era() && !ending) {
            wiring = newer;
            links.install(newer, daemon::treeOver);
            if (!newer.isPresent(upstream)) {
                boolean _ = upstreamLost(upstream, "");
            }
        }
    }

    /** It has got SIGTERM. In a job step the ranks have it too, and it stays to store what they save. */
    public void terminated(String why) {
        if (SlurmVariables.isInStep(node)) {
            daemon.ranksTerminated(() -> end(Optional.of(why)));
        } else {
            end(Optional.of(why));
        }
    }

    /** Ends its ranks, runs their epilogs, and then ends itself. */
    public void end(Optional<String> why) {
        end(links::disconnect, why);
    }

    private void end(Consumer<Runnable> closeLinks, Optional<String> why) {
        if (!ending) {
            ending = true;
            List<String> trouble = new ArrayList<>();
            why.ifPresent(trouble::add);
            Countdown both = new Countdown(
                    2,
                    () -> finished.accept(
                            trouble.isEmpty() ? Optional.empty() : Optional.of(String.join("\n", trouble))));
            daemon.abandonRanks(
                    failure -> trouble.add(Summary.of(List.of(failure)).text()), both);
            closeLinks.accept(both);
        }
    }

    @Override
    public void report(Record news) {
        neighbours.send(upstream, news);
        if (news instanceof DaemonLost loss && upstream != Router.HEAD && links.outlivesLaunchers()) {
            node.loop().after(REPORT_AGAIN, () -> {
                if (!ending && wiring.isPresent(loss.daemon())) {
                    neighbours.send(Router.HEAD, loss);
                }
            });
        }
    }

    @Override
    public boolean upstreamLost(int peer, String reason) {
        if (peer == briefing.launcher() && outlivesLauncher()) {
            upstream = Router.HEAD;
            links.launcherLost();
        } else if (peer == briefing.launcher() || peer == Router.HEAD) {
            end(
                    wiring.era() > 0
                            ? Optional.empty()
                            : Optional.of("The daemon there cannot reach the one that started it: " + reason));
        }
        return peer == briefing.launcher() || peer == Router.HEAD;
    }
}
