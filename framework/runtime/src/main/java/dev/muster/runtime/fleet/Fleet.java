package dev.muster.runtime.fleet;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.errmgr.Failure;
import dev.muster.oob.Transport;
import dev.muster.plm.Plm;
import dev.muster.plm.Target;
import dev.muster.routed.Routed;
import dev.muster.routed.shared.Directory;
import dev.muster.routed.shared.Router;
import dev.muster.runtime.Durations;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.Installation;
import dev.muster.runtime.daemon.Daemon;
import dev.muster.runtime.link.LaunchTree;
import dev.muster.runtime.link.Links;
import dev.muster.runtime.placement.Destination;
import dev.muster.runtime.protocol.DaemonMessages.DaemonLost;
import dev.muster.runtime.protocol.DaemonMessages.DaemonNotStarted;
import dev.muster.runtime.protocol.DaemonMessages.DaemonUnreachable;
import dev.muster.runtime.protocol.DaemonMessages.DaemonUp;
import dev.muster.runtime.protocol.DaemonMessages.LogLine;
import dev.muster.runtime.protocol.Diagnosis;
import dev.muster.runtime.protocol.Wiring;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The head's command of the daemons: it has them started along a tree, wires them up, and heals the tree after a loss. */
public final class Fleet {
    /** Hears of losses. */
    public interface Listener {
        /** The first of the daemons is the cause. Any others could not go on without it. */
        void lost(List<Integer> daemons, Failure failure);
    }

    private static final Duration BETWEEN_PROBES = Duration.ofSeconds(10);

    private final Node node;
    private final Daemon head;
    private final Consumer<String> log;
    private final Listener listener;
    private final DaemonTable table;
    private final List<StartRequest> requests = new ArrayList<>();
    private final Map<Integer, Ranges> restartable = new HashMap<>();
    private final FleetComponents components;
    private @Nullable Links links;
    private @Nullable LossDetector losses;
    private @Nullable TopologyCollector topologies;
    private int era;
    private OptionalLong probedNs = OptionalLong.empty();
    private boolean changed = true;
    private boolean closing;

    /** {@code log} gets the daemons' log lines. */
    public Fleet(Daemon head, Installation installation, Consumer<String> log, Listener listener) {
        this.node = head.node();
        this.head = head;
        this.log = log;
        this.listener = listener;
        table = new DaemonTable(node);
        components = new FleetComponents(head, table, installation, log, this::report, this::linksOpened);
    }

    public DaemonTable table() {
        return table;
    }

    public TopologyCollector topologies() {
        if (topologies == null) {
            topologies = new TopologyCollector(head, this);
        }
        return topologies;
    }

    /**
     * Starts a daemon on each of the hosts that has none, and calls back when all are up or some cannot be. Or refuses.
     *
     * @param independent whether each must outlive the others, which over a transport with no direct links takes a login
     *     from the head for each
     */
    public void start(List<Destination> hosts, boolean independent, Runnable up, Consumer<List<Failure>> failed) {
        List<Target> fresh = new ArrayList<>();
        List<DaemonEntry> wanted = new ArrayList<>();
        boolean ready = true;
        for (Destination host : hosts) {
            int known = table.size();
            wanted.add(table.enrol(host));
            ready &= wanted.getLast().isReady();
            if (table.size() > known) {
                fresh.add(wanted.getLast().target);
            }
        }
        if (ready) {
            up.run();
            return;
        }
        if (!fresh.isEmpty()) {
            startNew(fresh, independent);
        }
        requests.add(new StartRequest(node.loop(), wanted, failures -> {
            wire();
            if (failures.isEmpty()) {
                // This starts again any that went down with a daemon outside the request.
                start(hosts, independent, up, failed);
            } else {
                failed.accept(failures);
            }
        }));
    }

    private void startNew(List<Target> targets, boolean independent) {
        Duration limit = node.get(Frameworks.LAUNCH_TIMEOUT);
        try {
            boolean alongTree =
                    links().starter().startsAlongTree() && (links().transport().reachesAnyPeer() || !independent);
            LaunchTree tree = LaunchTree.of(node, components.routed(), targets);
            if (!alongTree) {
                startFromHead(targets, limit);
                return;
            }
            for (Target top : tree.children(Router.HEAD)) {
                formBranch(tree, tree.subtree(top.index()));
            }
            links().start(tree.children(Router.HEAD), components.briefing(targets), limit);
        } catch (Refusal e) {
            targets.forEach(target -> table.get(target.index()).lost = true);
            throw e;
        }
    }

    private void startFromHead(List<Target> targets, Duration limit) {
        targets.forEach(target -> formBranch(null, List.of(target)));
        links().start(targets, components.briefing(List.of()), limit);
    }

    private void formBranch(@Nullable LaunchTree tree, List<Target> members) {
        DaemonEntry.Branch branch = new DaemonEntry.Branch(tree, new HashSet<>());
        for (Target member : members) {
            DaemonEntry entry = table.get(member.index());
            entry.branch.starting().remove(entry.index());
            entry.branch = branch;
            branch.starting().add(entry.index());
        }
    }

    /** Now and then, tries to start daemons on those of the hosts that are silent, and calls back for each that answers. */
    public void probe(List<Destination> hosts, Runnable answered) {
        Set<String> silent = table.silentHosts();
        long nowNs = node.loop().nowNs();
        if (silent.isEmpty() || (probedNs.isPresent() && nowNs - probedNs.getAsLong() < BETWEEN_PROBES.toNanos())) {
            return;
        }
        probedNs = OptionalLong.of(nowNs);
        for (Destination host : hosts) {
            if (silent.contains(host.name())) {
                start(List.of(host), true, answered, _ -> {});
            }
        }
    }

    /** Drops a login that a silent host has not answered. TCP retries it ever more seldom, so a new one finds the host sooner. */
    public void dropUnansweredLogin(Destination host) {
        DaemonEntry daemon = table.get(table.daemonOf(host.name()));
        if (daemon.silent
                && !daemon.lost
                && daemon.report == null
                && daemon.branch.starting().size() == 1) {
            daemon.lost = true;
            daemon.branch.starting().clear();
            links().abandon(daemon.index());
            // Those who wait for it start it again.
            review();
        }
    }

    /** Ends the daemon of a host that is no longer wanted. */
    public void retire(String host) {
        dismiss(table.daemonOf(host), "The host was taken out.");
    }

    /** Tells a daemon to end. It counts as lost only when it has, or its lease has run out, so that its ranks are gone. */
    public void dismiss(int daemon, String why) {
        if (losses != null && daemon != Router.HEAD) {
            losses.dismiss(table.get(daemon), why);
        }
    }

    /** Says on which daemons a launch has ranks that would be started elsewhere after a loss. None takes it off the list. */
    public void noteRestartable(int launch, Ranges daemons) {
        restartable.compute(launch, (_, _) -> daemons.isEmpty() ? null : daemons);
    }

    /** Counts a daemon that does not answer as lost at once, unless ranks could then run twice. */
    public void giveUpOn(int daemon, String reason) {
        if (hasRestartableRanks(daemon)) {
            dismiss(daemon, reason);
        } else if (losses != null && daemon != Router.HEAD) {
            losses.accused(new DaemonLost(daemon, Router.HEAD, false, Diagnosis.ofReason(reason)));
        }
    }

    /** Whether a daemon that was given up on counts as lost only when it answers or ends, however long that takes. */
    public boolean waitsWithoutLimitFor(int daemon) {
        return links != null && daemon != Router.HEAD && !links.areLeasesTimed() && hasRestartableRanks(daemon);
    }

    private boolean hasRestartableRanks(int daemon) {
        return restartable.values().stream().anyMatch(daemons -> daemons.contains(daemon));
    }

    /** Makes one tree of the daemons that are ready, unless they have it already. */
    public void wire() {
        if (!changed || closing) {
            return;
        }
        changed = false;
        if (links == null) {
            // A daemon that is alone needs no component to tell it its tree, unless the user asks which is in use.
            boolean asked = node.log(Routed.FRAMEWORK).isInfoEnabled();
            head.router().useRoutes(asked ? components.routed().open(node, 1) : Wiring.ALONE, Directory.NONE);
            return;
        }
        List<Wiring.Entry> entries = new ArrayList<>();
        List<DaemonEntry> joining = new ArrayList<>();
        for (DaemonEntry daemon : table.all()) {
            entries.add(daemon.isReady() ? entryOf(daemon, links.transport()) : Wiring.Entry.ABSENT);
            if (daemon.isReady() && !daemon.wired) {
                daemon.wired = true;
                joining.add(daemon);
            }
        }
        boolean complete = entries.stream().allMatch(Wiring.Entry::present);
        links.install(
                new Wiring(++era, complete, entries),
                size -> components.routed().open(node, size));
        joining.forEach(requireNonNull(losses)::sendDismissal);
    }

    private static Wiring.Entry entryOf(DaemonEntry daemon, Transport transport) {
        DaemonUp report = requireNonNull(daemon.report);
        Bytes contact = daemon.index() == Router.HEAD
                ? transport.contact()
                : transport.contactAt(daemon.target.host()).orElse(report.contact());
        return new Wiring.Entry(contact, report.launcher(), daemon.rack, true);
    }

    /** Keeps the daemons from taking a stopped head for a lost one. */
    public void suspendLeases(boolean suspended) {
        if (links != null) {
            links.suspendLeases(suspended);
        }
    }

    /** Ends all daemons. Call it once. */
    public void close(Runnable closed) {
        closing = true;
        requests.forEach(StartRequest::cancel);
        if (links == null) {
            closed.run();
        } else {
            links.shutDown(closed);
        }
    }

    private Links links() {
        return components.links();
    }

    private void linksOpened(Links opened) {
        links = opened;
        losses = new LossDetector(table, opened, head.router(), this::lost);
    }

    private void report(Record news) {
        if (news instanceof DaemonUp up) {
            cameUp(up);
        } else if (news instanceof DaemonNotStarted failure) {
            notStarted(failure);
        } else if (news instanceof DaemonLost loss) {
            requireNonNull(losses).accused(loss);
        } else if (news instanceof DaemonUnreachable silence) {
            giveUpOn(silence.daemon(), silence.reason());
        } else if (news instanceof LogLine line) {
            log.accept(line.text().substring("muster: ".length()));
        }
    }

    private void cameUp(DaemonUp report) {
        DaemonEntry daemon = table.get(report.index());
        if (daemon.lost) {
            return;
        }
        node.log(Plm.FRAMEWORK).debug("{} is up, started by {}", daemon.target.host(), table.hostOf(report.launcher()));
        table.up(report);
        daemon.branch.starting().remove(daemon.index());
        if (daemon.isReady()) {
            review();
        }
    }

    private void notStarted(DaemonNotStarted news) {
        DaemonEntry daemon = table.get(news.daemon());
        if (daemon.lost) {
            return;
        }
        List<DaemonEntry> subtree = LossDetector.subtree(table, daemon);
        if (news.launcher() != Router.HEAD) {
            // Nodes often may not log in to each other. The launcher had half of the time, and the head has the rest.
            node.log(Plm.FRAMEWORK)
                    .info(
                            "{} could not start {}: {}",
                            table.hostOf(news.launcher()),
                            daemon.target.host(),
                            news.why().detail());
            startFromHead(
                    subtree.stream().map(entry -> entry.target).toList(),
                    Durations.part(node.get(Frameworks.LAUNCH_TIMEOUT), 2));
        } else {
            daemon.silent = true;
            String what = "cannot start a daemon\n"
                    + news.why().remedyForStart(links().starter().remedy());
            markLost(
                    subtree,
                    new Failure(
                            Failure.Kind.OTHER,
                            Refusal.EXIT_STATUS,
                            Ranges.NONE,
                            daemon.target.host(),
                            what,
                            news.why().detail()));
        }
        review();
    }

    private void lost(List<DaemonEntry> daemons, Failure failure) {
        markLost(daemons, failure);
        links().abandon(daemons.getFirst().index());
        node.loop().post(this::wire);

        listener.lost(daemons.stream().map(DaemonEntry::index).toList(), failure);
        if (topologies != null) {
            topologies.review();
        }
        review();
    }

    private void markLost(List<DaemonEntry> daemons, Failure failure) {
        for (DaemonEntry daemon : daemons) {
            daemon.lost = true;
            daemon.branch.starting().remove(daemon.index());
        }
        changed = true;
        requests.forEach(request -> request.failed(daemons.getFirst(), failure));
    }

    /** Draws the conclusions when the daemons that are ready may have changed. */
    private void review() {
        changed = true;
        List.copyOf(requests).forEach(StartRequest::review);
        requests.removeIf(StartRequest::isOver);
        if (requests.isEmpty()) {
            // Losses come in bursts, and each wiring goes to every daemon.
            node.loop().post(this::wire);
        }
    }
}
