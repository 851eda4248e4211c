package dev.muster.runtime.link;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.ProcessName;
import dev.muster.core.Refusal;
import dev.muster.core.protocol.RecordCodec;
import dev.muster.mca.Selector;
import dev.muster.oob.Oob;
import dev.muster.oob.Transport;
import dev.muster.plm.Starter;
import dev.muster.plm.Target;
import dev.muster.routed.Routes;
import dev.muster.routed.shared.HealedRoutes;
import dev.muster.routed.shared.Router;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.Countdown;
import dev.muster.runtime.protocol.Briefing;
import dev.muster.runtime.protocol.DaemonMessages.DaemonLost;
import dev.muster.runtime.protocol.DaemonMessages.DaemonNotStarted;
import dev.muster.runtime.protocol.DaemonMessages.DaemonUnreachable;
import dev.muster.runtime.protocol.DaemonMessages.DaemonUp;
import dev.muster.runtime.protocol.DaemonMessages.Dismiss;
import dev.muster.runtime.protocol.DaemonMessages.DismissStarted;
import dev.muster.runtime.protocol.DaemonMessages.LogLine;
import dev.muster.runtime.protocol.DaemonMessages.Shutdown;
import dev.muster.runtime.protocol.Diagnosis;
import dev.muster.runtime.protocol.NeighbourMessenger;
import dev.muster.runtime.protocol.Wiring;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.IntFunction;

/** One daemon's connections to the others. It starts daemons, renews their leases, and passes news of them to the head. */
public final class Links {
    /** The daemon that has these links, which may be the head. */
    public interface Owner {
        /** Takes one of the {@link DaemonMessages} that are for the head. */
        void report(Record news);

        /** Returns whether the loss of this peer concerns this daemon's own lease, in which case the owner deals with it. */
        default boolean upstreamLost(int peer, String reason) {
            return false;
        }
    }

    /** The connection usually breaks just before the command that ran the daemon ends and says why. */
    private static final Duration WAIT_FOR_LAST_WORDS = Duration.ofMillis(300);

    /** Without a stream to the daemon, those words pass through a scheduler's own daemons. */
    private static final Duration WAIT_FOR_RELAYED_WORDS = Duration.ofSeconds(2);

    /** The order to shut down must arrive before the end of the login, which alone would not be passed on. */
    private static final Duration WAIT_FOR_SHUTDOWN = Duration.ofMillis(200);

    private final Node node;
    private final Router router;
    private final NeighbourMessenger neighbours;
    private final Owner owner;
    private final Transport transport;
    private final Logins logins;
    private final Leases leases;
    private final Set<Integer> notStarted = new TreeSet<>();
    private final Set<Integer> disconnected = new HashSet<>();
    /** How the logins ended of daemons that may have outlived them. */
    private final Map<Integer, Diagnosis> endedLogins = new HashMap<>();

    private Runnable whenHoldersGone = () -> {};
    private boolean wired;
    private boolean closing;

    public Links(
            Node node,
            Selector selector,
            Router router,
            Oob oob,
            Bytes secret,
            Function<Starter.Listener, Starter> opensStarter,
            Owner owner) {
        this.node = node;
        this.router = router;
        this.neighbours = new NeighbourMessenger(router);
        this.owner = owner;
        Events events = new Events();
        transport = oob.open(node, secret, events);
        logins = new Logins(node, transport, opensStarter, events);
        leases = new Leases(node, selector, neighbours, events);
        router.useTransport(transport);
        // Where messages follow the logins, a lost relay cannot be routed around.
        if (transport.reachesAnyPeer()) {
            router.outliveRelays();
        }
        neighbours.listen(DaemonUp.class, (child, news) -> {
            // A child's first message is always that it is up.
            if (logins.cameUp(child)) {
                leases.grant(child);
            }
            relay(child, news);
        });
        neighbours.listen(DaemonNotStarted.class, this::relay);
        neighbours.listen(DaemonLost.class, (_, news) -> report(news));
        neighbours.listen(DismissStarted.class, (_, order) -> {
            if (leases.holders().contains(order.daemon())) {
                neighbours.send(order.daemon(), new Dismiss());
            }
        });
        neighbours.listen(LogLine.class, (_, news) -> report(news));
    }

    public Transport transport() {
        return transport;
    }

    public Starter starter() {
        return logins.starter();
    }

    /** Starts daemons, each of which gets {@code limit} to come up; zero is no limit. Or refuses. */
    public void start(List<Target> targets, Briefing briefing, Duration limit) {
        logins.start(targets, briefing, limit);
    }

    /** Reports daemons that {@link #start} has refused. */
    public void refused(List<Target> targets, Refusal reason) {
        targets.forEach(target -> logins.ended(target.index(), reason.getMessage()));
    }

    /** Whether daemons live on without the one that started them. Until they are wired up, none knows another. */
    public boolean outlivesLaunchers() {
        return wired && transport.reachesAnyPeer();
    }

    public void holdLeaseThrough(int launcher) {
        leases.holdThrough(launcher);
    }

    public void launcherLost() {
        leases.launcherLost();
    }

    /** On the head: renews a daemon's lease directly from now on. */
    public void takeOverLease(int daemon) {
        leases.takeOver(daemon);
    }

    /** On the head: notes the beat with which a daemon has asked for its lease. */
    public void noteBeat(int daemon, int beat) {
        leases.noteBeat(daemon, beat);
    }

    /** To this daemon's launcher, or to a daemon that it started. */
    public void sendHeartbeat(int peer) {
        leases.sendHeartbeat(peer);
    }

    /** Whether the lease of a silent daemon runs out, which takes a sensor. */
    public boolean areLeasesTimed() {
        return leases.areTimed();
    }

    public void suspendLeases(boolean suspended) {
        leases.suspend(suspended);
    }

    /** Has done with a daemon that counts as lost, which ends if it still can. */
    public void abandon(int daemon) {
        leases.revoke(daemon);
        router.ignore(daemon);
        neighbours.send(daemon, new Dismiss());
        String _ = logins.abandon(daemon);
    }

    /** Takes up new routes, and hands the wiring on to this daemon's children in them. */
    public void install(Wiring wiring, IntFunction<Routes> treeOver) {
        Routes routes = transport.reachesAnyPeer() ? treeOver.apply(wiring.size()) : wiring.launchTree();
        if (!wiring.complete()) {
            routes = new HealedRoutes(routes, wiring::isPresent);
        }
        router.useRoutes(routes, wiring);
        wired = true;
        leases.wired();
        if (outlivesLaunchers()) {
            leases.allowAskingHead();
        }
        for (int daemon : List.copyOf(notStarted)) {
            // The head has started it instead.
            if (wiring.isPresent(daemon) && notStarted.remove(daemon)) {
                router.meetAgain(daemon);
            }
        }
        for (int holder : router.self() == Router.HEAD ? List.<Integer>of() : List.copyOf(leases.holders())) {
            if (!wiring.isPresent(holder)) {
                abandon(holder);
            }
        }
        Bytes encoded = RecordCodec.encode(wiring);
        for (int child : routes.children(router.self())) {
            router.sendToNeighbour(child, TypedMessenger.tag(Wiring.class), encoded);
        }
        router.resend();
    }

    /** Ends all daemons below this one, and then the links. */
    public void shutDown(Runnable closed) {
        stopReporting();
        leases.holders().forEach(holder -> neighbours.send(holder, new Shutdown()));
        whenHoldersGone = new Countdown(
                1,
                () -> logins.close(() -> {
                    transport.close();
                    closed.run();
                }));
        if (leases.holders().isEmpty()) {
            whenHoldersGone.run();
        } else {
            node.loop().after(WAIT_FOR_SHUTDOWN, whenHoldersGone);
        }
    }

    /** Ends the links at once. Daemons below this one turn to the head if they can, and otherwise end. */
    public void disconnect(Runnable closed) {
        stopReporting();
        transport.close();
        if (outlivesLaunchers()) {
            leases.holders().forEach(holder -> {
                String _ = logins.abandon(holder);
            });
        }
        logins.close(closed);
    }

    private void stopReporting() {
        closing = true;
        leases.close();
        logins.stopStarting();
    }

    private void relay(int child, Record news) {
        if (leases.holders().contains(child)) {
            report(news);
        }
    }

    private void report(Record news) {
        if (!closing) {
            owner.report(news);
        }
    }

    private void reportLoss(int daemon, boolean silent, Diagnosis why) {
        leases.revoke(daemon);
        report(new DaemonLost(daemon, router.self(), silent, why));
        if (leases.holders().isEmpty()) {
            whenHoldersGone.run();
        }
    }

    private final class Events implements Transport.Listener, Logins.Listener, Leases.Listener {
        @Override
        public void received(ProcessName peer, Bytes frame) {
            leases.heard(peer.rank());
            router.received(peer.rank(), frame);
        }

        @Override
        public void lost(ProcessName peer, String reason) {
            int daemon = peer.rank();
            if (logins.isStarting(daemon)
                    || notStarted.contains(daemon)
                    || (!closing && owner.upstreamLost(daemon, reason))) {
                return;
            }
            Diagnosis ended = endedLogins.remove(daemon);
            if (ended != null || closing || !leases.holders().contains(daemon)) {
                reportLoss(daemon, false, ended != null ? ended : Diagnosis.ofReason(reason));
                return;
            }
            disconnected.add(daemon);
            node.loop().after(starter().hasStreams() ? WAIT_FOR_LAST_WORDS : WAIT_FOR_RELAYED_WORDS, () -> {
                if (disconnected.remove(daemon)) {
                    reportLoss(daemon, false, Diagnosis.ofReason(reason));
                }
            });
        }

        @Override
        public void unanswered(ProcessName peer, String reason) {
            if (router.self() == Router.HEAD && !closing && leases.areTimed() && !logins.isStarting(peer.rank())) {
                report(new DaemonUnreachable(peer.rank(), reason));
            } else {
                lost(peer, reason);
            }
        }

        @Override
        public void notStarted(int daemon, Diagnosis why) {
            notStarted.add(daemon);
            report(new DaemonNotStarted(daemon, router.self(), why));
        }

        @Override
        public void loginEnded(int daemon, Diagnosis how) {
            if (disconnected.remove(daemon) || closing || router.self() == Router.HEAD || !outlivesLaunchers()) {
                reportLoss(daemon, false, how);
            } else {
                // The daemon does not need this login. A message to it shows whether it has ended too.
                endedLogins.put(daemon, how);
                sendHeartbeat(daemon);
            }
        }

        @Override
        public void logged(String line) {
            owner.report(new LogLine(line));
        }

        @Override
        public void aboutSteps(Record news) {
            neighbours.send(router.self(), news);
        }

        @Override
        public void ownLeaseExpired(String reason) {
            boolean _ = owner.upstreamLost(Router.HEAD, reason);
        }

        @Override
        public void holderSilent(int daemon, String reason) {
            reportLoss(daemon, true, Diagnosis.ofCommand(reason + logins.abandon(daemon)));
        }
    }
}
