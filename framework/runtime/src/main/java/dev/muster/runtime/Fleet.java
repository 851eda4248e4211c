package dev.muster.runtime;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.WireReader;
import dev.muster.errmgr.Failure;
import dev.muster.mca.Settings;
import dev.muster.plm.Plm;
import dev.muster.plm.Target;
import dev.muster.rmaps.Topology;
import dev.muster.routed.Routed;
import dev.muster.routed.shared.Directory;
import dev.muster.routed.shared.Router;
import dev.muster.runtime.placement.Destination;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The head's account of the daemons: it has them started, wires them up, and knows which are gone. */
final class Fleet implements Links.Upstream, FanOut.Roster {
    interface Listener {
        void cannotStart(List<Failure> failures);

        void lost(Failure failure);
    }

    /** How long after one host has failed the others get to fail too, so that one report names them all. */
    private static final Duration GATHER_FAILURES = Duration.ofSeconds(1);

    private final Node node;
    private final Daemon head;
    private final Settings settings;
    private final Installation installation;
    private final Router router;
    private final UserTerminal terminal;
    private final Listener listener;
    private final List<Target> daemons = new ArrayList<>();
    private final Map<String, Integer> indexOfHost = new HashMap<>();
    private final Map<Integer, DaemonReport> reports = new HashMap<>();
    private final Set<Integer> awaited = new TreeSet<>();
    private final BitSet gone = new BitSet();
    private final BitSet lost = new BitSet();
    private final Map<Integer, String> racks = new HashMap<>();
    private final List<Failure> failures = new ArrayList<>();
    private List<Target> wave = List.of();
    private Runnable waveUp = () -> {};
    private Bytes secret = Bytes.EMPTY;
    private @Nullable Links links;
    private @Nullable Plm plm;
    private @Nullable Routed routed;
    private boolean wired;

    Fleet(Daemon head, Settings settings, Installation installation, UserTerminal terminal, Listener listener) {
        this.node = head.node();
        this.head = head;
        this.router = head.router();
        this.settings = settings;
        this.installation = installation;
        this.terminal = terminal;
        this.listener = listener;
        daemons.add(new Target(Router.HEAD, node.hostName(), null));
        reports.put(
                Router.HEAD, new DaemonReport(Router.HEAD, Router.HEAD, Bytes.EMPTY, node.facility(Topology.class)));
    }

    /** Starts a daemon on each of the hosts that has none, and calls back when all are up. */
    void cover(List<Destination> hosts, Runnable up) {
        List<Target> fresh = new ArrayList<>();
        for (Destination host : hosts) {
            if (!host.thisMachine() && indexOfHost.putIfAbsent(host.name(), daemons.size()) == null) {
                fresh.add(new Target(daemons.size(), host.name(), host.user()));
                awaited.add(daemons.size());
                daemons.add(fresh.getLast());
            }
            racks.put(daemonOf(host.name()), host.rack());
        }
        if (fresh.isEmpty()) {
            up.run();
            return;
        }
        wave = fresh;
        waveUp = up;
        boolean alongTree = links().starter().startsAlongTree();
        WaveTree tree = WaveTree.of(node, routed(), wave);
        List<Target> first = alongTree ? tree.children(Router.HEAD) : wave;
        links().start(first, briefing(wave, alongTree), node.get(Frameworks.LAUNCH_TIMEOUT));
    }

    void wire() {
        wired = true;
        if (links == null) {
            // A daemon that is alone needs no component to tell it its tree, unless the user asks which is in use.
            boolean asked = node.log(Routed.FRAMEWORK).isInfoEnabled();
            router.useRoutes(asked ? routed().open(node, 1) : Wiring.alone(), Directory.NONE);
            return;
        }
        Wiring wiring = new Wiring(new ArrayList<>());
        for (int daemon = 0; daemon < size(); daemon++) {
            DaemonReport report = requireNonNull(reports.get(daemon));
            Bytes contact = daemon == Router.HEAD
                    ? links.transport().contact()
                    : links.transport().contactAt(hostOf(daemon)).orElse(report.contact());
            wiring.daemons().add(new Wiring.Entry(contact, report.launcher(), racks.getOrDefault(daemon, "")));
        }
        wiring.install(node, routed(), router, links);
    }

    void close(Runnable closed) {
        waveUp = () -> {};
        if (links == null) {
            closed.run();
        } else {
            links.close(closed);
        }
    }

    @Override
    public int size() {
        return daemons.size();
    }

    /** Any host that was not given a daemon of its own is this machine. */
    int daemonOf(String host) {
        return indexOfHost.getOrDefault(host, Router.HEAD);
    }

    String hostOf(int daemon) {
        return daemons.get(daemon).host();
    }

    boolean covers(Destination host) {
        return host.thisMachine() || indexOfHost.containsKey(host.name());
    }

    Topology machineOf(String host) {
        return requireNonNull(reports.get(daemonOf(host))).machine();
    }

    @Override
    public boolean isGone(int daemon) {
        return gone.get(daemon);
    }

    @Override
    public boolean isOrphan(int daemon) {
        return gone.get(daemon) && !lost.get(daemon);
    }

    /** The hosts whose daemons are not up yet. */
    List<String> awaitedHosts() {
        List<String> hosts = new ArrayList<>();
        for (int daemon : awaited) {
            hosts.add(hostOf(daemon));
        }
        return hosts;
    }

    /** Picked after the oob, if the run needs one, since a routed component may decline because of it. */
    private Routed routed() {
        if (routed == null) {
            head.selector().tryOut(Frameworks.ROUTED, component -> component.open(node, size()));
            routed = head.pin(Frameworks.ROUTED, settings);
        }
        return routed;
    }

    private Links links() {
        if (links == null) {
            secret = node.random(Briefing.SECRET_BYTES);
            Links opened = head.pin(
                    Frameworks.OOB,
                    settings,
                    oob -> new Links(
                            node, router, oob, secret, () -> requireNonNull(plm), installation.daemonCommand(), this));
            links = opened;
            head.pin(Frameworks.PLM, settings, chosen -> {
                plm = chosen;
                return opened.starter();
            });
        }
        return links;
    }

    private Briefing briefing(List<Target> targets, boolean alongTree) {
        return new Briefing(
                installation, secret, settings, Router.HEAD, links().transport().contact(), targets, alongTree);
    }

    @Override
    public void report(String tag, Bytes news) {
        WireReader in = new WireReader(news);
        switch (tag) {
            case Tags.DAEMON_UP -> up(DaemonReport.read(in));
            case Tags.DAEMON_FAILED -> failed(in.integer(), in.integer(), Trouble.read(in));
            case Tags.DAEMON_LOST -> lost(in.integer(), in.integer(), Trouble.read(in));
            default -> terminal.say(news.toString().substring("muster: ".length()));
        }
    }

    @Override
    public boolean cutOffBy(int peer, String reason) {
        return false;
    }

    private void up(DaemonReport report) {
        node.log(Plm.FRAMEWORK).debug("{} is up, started by {}", hostOf(report.index()), hostOf(report.launcher()));
        reports.put(report.index(), report);
        settle(report.index());
    }

    private void failed(int daemon, int launcher, Trouble trouble) {
        if (launcher != Router.HEAD) {
            // Nodes often may not log in to each other. The launcher had half of the time, and the head has the rest.
            node.log(Plm.FRAMEWORK)
                    .info("{} could not start {}: {}", hostOf(launcher), hostOf(daemon), trouble.detail());
            List<Target> stranded = WaveTree.of(node, routed(), wave).subtree(daemon);
            links().start(stranded, briefing(stranded, false), Durations.part(node.get(Frameworks.LAUNCH_TIMEOUT), 2));
            return;
        }
        failures.add(new Failure(
                Failure.Kind.OTHER,
                Refusal.EXIT_STATUS,
                Ranges.NONE,
                hostOf(daemon),
                "cannot start a daemon\n" + trouble.remedyOr(links().starter().remedy()),
                trouble.detail()));
        if (failures.size() == 1) {
            node.loop().after(GATHER_FAILURES, this::reportFailures);
        }
        settle(daemon);
    }

    private void settle(int daemon) {
        if (awaited.remove(daemon) && awaited.isEmpty()) {
            if (failures.isEmpty()) {
                waveUp.run();
            } else {
                reportFailures();
            }
        }
    }

    private void reportFailures() {
        waveUp = () -> {};
        listener.cannotStart(failures);
    }

    /** Counts a daemon that is silent as lost. */
    void giveUpOn(int daemon, String reason) {
        lost(daemon, Router.HEAD, Trouble.ofReason(reason));
    }

    private void lost(int daemon, int witness, Trouble trouble) {
        if (gone.get(daemon)) {
            return;
        }
        gone.set(daemon);
        lost.set(daemon);
        // Daemons end with the one that started them or that they are routed through, which has a lower index.
        for (int below = daemon + 1; below < size(); below++) {
            DaemonReport report = reports.get(below);
            if ((report != null && gone.get(report.launcher()))
                    || (wired && gone.get(router.routes().parent(below)))) {
                gone.set(below);
            }
        }
        listener.lost(new Failure(
                Failure.Kind.DAEMON_LOST,
                Refusal.EXIT_STATUS,
                Ranges.NONE,
                hostOf(daemon),
                "the daemon was lost\n"
                        + trouble.remedyOr("Check that the host is up, and what ended the daemon there."),
                "Seen from " + hostOf(witness) + ": " + trouble.detail()));
    }
}
