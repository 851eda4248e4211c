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
import dev.muster.routed.Routed;
import dev.muster.routed.shared.Directory;
import dev.muster.routed.shared.Router;
import dev.muster.runtime.placement.Destination;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The head's command of the daemons: it has them started, wires them up, and decides which are lost.
 *
 * <p>A daemon lives no longer than the one that started it. So in a resilient run, which must outlive any daemon, the head
 * starts them all, and its own link to each says whether that one lives.
 */
final class Fleet implements Links.Upstream {
    interface Listener {
        void lost(int daemon, Failure failure);
    }

    private static final Duration BETWEEN_PROBES = Duration.ofSeconds(10);

    final Census census;

    private final Node node;
    private final Daemon head;
    private final Settings settings;
    private final Installation installation;
    private final Router router;
    private final Consumer<String> say;
    private final Listener listener;
    private final boolean resilient;
    private final List<Wave> waves = new ArrayList<>();
    private List<Target> newest = List.of();
    private Bytes secret = Bytes.EMPTY;
    private @Nullable Links links;
    private @Nullable Plm plm;
    private @Nullable Routed routed;
    private int era;
    private OptionalLong probedNs = OptionalLong.empty();
    private boolean changed = true;

    Fleet(
            Daemon head,
            Settings settings,
            Installation installation,
            boolean resilient,
            Consumer<String> say,
            Listener listener) {
        this.node = head.node();
        this.head = head;
        this.router = head.router();
        this.settings = settings;
        this.installation = installation;
        this.resilient = resilient;
        this.say = say;
        this.listener = listener;
        census = new Census(node);
    }

    /** Starts a daemon on each of the hosts that has none, and calls back when all are up or some cannot be. */
    void cover(List<Destination> hosts, Runnable up, Consumer<List<Failure>> failed) {
        List<Target> fresh = new ArrayList<>();
        Set<Integer> awaited = new HashSet<>();
        for (Destination host : hosts) {
            int known = census.size();
            Census.Member member = census.enrol(host);
            if (census.size() > known) {
                fresh.add(member.target);
            }
            if (member.report == null) {
                awaited.add(member.target.index());
            }
        }
        if (awaited.isEmpty()) {
            up.run();
            return;
        }
        waves.removeIf(Wave::isOver);
        waves.add(new Wave(node.loop(), awaited, up, failed));
        if (!fresh.isEmpty()) {
            newest = fresh;
            boolean alongTree = links().starter().startsAlongTree() && !resilient && era == 0;
            WaveTree tree = WaveTree.of(node, routed(), fresh);
            links().start(
                            alongTree ? tree.children(Router.HEAD) : fresh,
                            briefing(fresh, alongTree),
                            node.get(Frameworks.LAUNCH_TIMEOUT));
        }
    }

    /** Now and then, tries to start daemons on those of the hosts that are silent, and calls back for each that answers. */
    void probe(List<Destination> hosts, Runnable answered) {
        Set<String> silent = census.silentHosts();
        long nowNs = node.loop().nowNs();
        if (silent.isEmpty() || (probedNs.isPresent() && nowNs - probedNs.getAsLong() < BETWEEN_PROBES.toNanos())) {
            return;
        }
        probedNs = OptionalLong.of(nowNs);
        for (Destination host : hosts) {
            if (silent.contains(host.name())) {
                cover(List.of(host), answered, _ -> {});
            }
        }
    }

    /** Ends the daemon of a host that is no longer wanted. */
    void retire(String host) {
        if (census.daemonOf(host) != Router.HEAD) {
            dismiss(census.daemonOf(host), "The host was taken out.");
        }
    }

    /** Makes one tree of the daemons that are up, unless they have it already. */
    void wire() {
        if (!changed) {
            return;
        }
        changed = false;
        era++;
        if (links == null) {
            // A daemon that is alone needs no component to tell it its tree, unless the user asks which is in use.
            boolean asked = node.log(Routed.FRAMEWORK).isInfoEnabled();
            router.useRoutes(asked ? routed().open(node, 1) : Wiring.alone(), Directory.NONE);
            return;
        }
        List<Wiring.Entry> entries = new ArrayList<>();
        for (Census.Member daemon : census.all()) {
            DaemonReport report = daemon.report;
            if (report == null || daemon.gone) {
                entries.add(Wiring.Entry.ABSENT);
            } else {
                Bytes contact = entries.isEmpty()
                        ? links.transport().contact()
                        : links.transport().contactAt(daemon.target.host()).orElse(report.contact());
                entries.add(new Wiring.Entry(contact, report.launcher(), daemon.rack, true));
            }
        }
        new Wiring(era, entries).install(head, links);
    }

    /** Keeps the daemons from taking a stopped head for a lost one. */
    void suspendHeartbeats(boolean suspended) {
        if (links != null) {
            links.suspendHeartbeats(suspended);
        }
    }

    void close(Runnable closed) {
        waves.forEach(Wave::cancel);
        if (links == null) {
            closed.run();
        } else {
            links.close(closed);
        }
    }

    boolean isResilient() {
        return resilient;
    }

    /** Picked after the oob, if the run needs one, since a routed component may decline because of it. */
    private Routed routed() {
        if (routed == null) {
            head.selector().tryOut(Frameworks.ROUTED, component -> component.open(node, census.size()));
            routed = head.pin(Frameworks.ROUTED, settings);
            head.useRouted(routed);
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
                            head,
                            oob,
                            secret,
                            resilient,
                            () -> requireNonNull(plm),
                            installation.daemonCommand(),
                            this));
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
                installation,
                secret,
                settings,
                Router.HEAD,
                links().transport().contact(),
                targets,
                alongTree,
                resilient);
    }

    @Override
    public void report(String tag, Bytes news) {
        WireReader in = new WireReader(news);
        switch (tag) {
            case Tags.DAEMON_UP -> up(DaemonReport.read(in));
            case Tags.DAEMON_FAILED -> failed(in.integer(), in.integer(), Trouble.read(in));
            case Tags.DAEMON_LOST -> accused(in.integer(), in.integer(), Trouble.read(in));
            default -> say.accept(news.toString().substring("muster: ".length()));
        }
    }

    @Override
    public boolean cutOffBy(int peer, String reason, boolean silent) {
        census.get(peer).silent |= silent;
        return false;
    }

    private void up(DaemonReport report) {
        node.log(Plm.FRAMEWORK)
                .debug("{} is up, started by {}", census.hostOf(report.index()), census.hostOf(report.launcher()));
        census.up(report);
        if (census.get(report.index()).dismissal != null) {
            router.sendToNeighbour(report.index(), Tags.DISMISS, Bytes.EMPTY);
        }

        changed = true;
        List.copyOf(waves).forEach(wave -> wave.cameUp(report.index()));
    }

    private void failed(int daemon, int launcher, Trouble trouble) {
        if (launcher != Router.HEAD) {
            // Nodes often may not log in to each other. The launcher had half of the time, and the head has the rest.
            node.log(Plm.FRAMEWORK)
                    .info(
                            "{} could not start {}: {}",
                            census.hostOf(launcher),
                            census.hostOf(daemon),
                            trouble.detail());
            List<Target> stranded = WaveTree.of(node, routed(), newest).subtree(daemon);
            links().start(stranded, briefing(stranded, false), Durations.part(node.get(Frameworks.LAUNCH_TIMEOUT), 2));
            return;
        }
        census.get(daemon).gone = true;
        census.get(daemon).silent = true;
        Failure failure = new Failure(
                Failure.Kind.OTHER,
                Refusal.EXIT_STATUS,
                Ranges.NONE,
                census.hostOf(daemon),
                "cannot start a daemon\n" + trouble.remedyOr(links().starter().remedy()),
                trouble.detail());
        List.copyOf(waves).forEach(wave -> wave.didNotStart(daemon, failure));
    }

    /** Counts a daemon that does not answer as lost. */
    void giveUpOn(int daemon, String reason) {
        lost(daemon, Router.HEAD, Trouble.ofReason(reason));
    }

    /** Tells a daemon to end. It counts as lost only when it has, or its lease has run out: its ranks must be gone. */
    void dismiss(int daemon, String why) {
        Census.Member member = census.get(daemon);
        if (!member.gone && member.dismissal == null) {
            member.dismissal = why;
            if (member.report != null) {
                router.sendToNeighbour(daemon, Tags.DISMISS, Bytes.EMPTY);
            }
        }
    }

    private void accused(int daemon, int witness, Trouble trouble) {
        if (!resilient || witness == Router.HEAD) {
            lost(daemon, witness, trouble);
        } else if (!census.isGone(witness) && census.get(witness).dismissal == null) {
            dismiss(daemon, "Seen from " + census.hostOf(witness) + ": " + trouble.detail());
        }
    }

    private void lost(int daemon, int witness, Trouble trouble) {
        Census.Member member = census.get(daemon);
        if (member.gone) {
            return;
        }
        member.gone = true;
        if (resilient) {
            links().abandon(daemon);
            changed = true;
            if (era > 0) {
                wire();
            }
        } else {
            census.markOrphans(daemon, era > 0 ? router.routes() : Wiring.alone());
        }
        listener.lost(
                daemon,
                new Failure(
                        Failure.Kind.DAEMON_LOST,
                        Refusal.EXIT_STATUS,
                        Ranges.NONE,
                        census.hostOf(daemon),
                        "the daemon was lost\n"
                                + trouble.remedyOr(links().starter()
                                        .remedyForLoss(daemon)
                                        .orElse("Check that the host is up, and what ended the daemon there.")),
                        (member.dismissal == null ? "" : member.dismissal + "\n") + "Seen from "
                                + census.hostOf(witness) + ": " + trouble.detail()));
    }
}
