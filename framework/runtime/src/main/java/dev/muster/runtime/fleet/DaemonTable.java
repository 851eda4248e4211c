package dev.muster.runtime.fleet;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.plm.Target;
import dev.muster.rmaps.Topology;
import dev.muster.routed.shared.Router;
import dev.muster.runtime.UserInput;
import dev.muster.runtime.limits.NodeLimit;
import dev.muster.runtime.placement.Destination;
import dev.muster.runtime.protocol.Briefing;
import dev.muster.runtime.protocol.DaemonMessages.DaemonUp;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the head knows of each daemon, past and present. A daemon that is started again gets a new index. */
public final class DaemonTable {
    private final List<DaemonEntry> daemons = new ArrayList<>();
    private final Map<String, Integer> indexOfHost = new HashMap<>();
    private final Map<String, Topology> machines = new HashMap<>();
    private Topology ownMachine;
    private boolean allAlike;
    private @Nullable UserInput input;
    private @Nullable String inputName;
    private @Nullable DaemonEntry besideHead;

    DaemonTable(Node head) {
        ownMachine = head.facility(Topology.class);
        daemons.add(new DaemonEntry(new Target(Router.HEAD, head.hostName(), null)));
        daemons.getFirst().report = new DaemonUp(Router.HEAD, Router.HEAD, Bytes.EMPTY, ownMachine, List.of(), "");
    }

    /** Returns the host's daemon, which is a new one unless it has one that stays up. */
    DaemonEntry enrol(Destination host) {
        DaemonEntry entry = get(daemonOf(host.name()));
        if (!host.thisMachine() && (!indexOfHost.containsKey(host.name()) || !entry.staysUp())) {
            boolean silent = entry.silent;
            entry = new DaemonEntry(new Target(size(), host.name(), host.user()));
            entry.silent = silent;
            indexOfHost.put(host.name(), size());
            daemons.add(entry);
            if (host.besideHead()) {
                besideHead = entry;
            }
        }
        entry.rack = host.rack();
        return entry;
    }

    /** From now on, a daemon that is started on the head's own machine gets this, the head's standard input, as its own. */
    public void shareInput(UserInput own) {
        input = own;
    }

    Briefing.InputOffer offerInput() {
        DaemonEntry taker = besideHead;
        if (input == null || taker == null || taker.report != null) {
            return Briefing.InputOffer.NONE;
        }
        if (inputName == null) {
            inputName = input.offer();
        }
        taker.offeredInput = !inputName.isEmpty();
        return new Briefing.InputOffer(taker.index(), inputName);
    }

    /** Whether the daemon's standard input is the head's. */
    public boolean hasHeadsInput(int daemon) {
        return daemon == Router.HEAD
                || (get(daemon).offeredInput && whyNoInput(daemon).isEmpty());
    }

    /** It is empty unless the daemon was offered the head's standard input, and could not take it. */
    public String whyNoInput(int daemon) {
        DaemonUp report = get(daemon).report;
        return report == null ? "" : report.whyNoInput();
    }

    void up(DaemonUp report) {
        DaemonEntry entry = get(report.index());
        entry.report = report;
        entry.silent = false;
        entry.leaseGrantors.add(report.launcher());
        // Jobs that were placed by the full topology of the host's former daemon still count on that.
        Topology former = machines.get(entry.target.host());
        if (former == null
                || !former.isFull()
                || !former.cpus().equals(report.machine().cpus())) {
            machines.put(entry.target.host(), report.machine());
        }
    }

    void learn(int daemon, Topology full) {
        get(daemon).hasFullTopology = true;
        if (daemon == Router.HEAD) {
            ownMachine = full;
        } else if (!isLost(daemon)) {
            machines.put(hostOf(daemon), full);
        }
    }

    /** Takes every host to have this topology, for a plan that starts no daemon. */
    public void assume(Topology machine) {
        ownMachine = machine;
        allAlike = true;
    }

    DaemonEntry get(int daemon) {
        return daemons.get(daemon);
    }

    List<DaemonEntry> all() {
        return daemons;
    }

    public int size() {
        return daemons.size();
    }

    /** Any host that was not given a daemon of its own is this machine. */
    public int daemonOf(String host) {
        return indexOfHost.getOrDefault(host, Router.HEAD);
    }

    public String hostOf(int daemon) {
        return daemons.get(daemon).target.host();
    }

    /** Whether the host has a daemon that can take a launch. */
    public boolean isUp(Destination host) {
        DaemonEntry daemon = daemons.get(daemonOf(host.name()));
        return host.thisMachine() || (indexOfHost.containsKey(host.name()) && daemon.isReady() && daemon.staysUp());
    }

    /** Whether a daemon was started on the host before, or tried, and it has none that is up. */
    public boolean hasLostDaemon(Destination host) {
        return indexOfHost.containsKey(host.name()) && !isUp(host);
    }

    public boolean knowsMachineOf(Destination host) {
        return allAlike || host.thisMachine() || machines.containsKey(host.name());
    }

    public Topology machineOf(String host) {
        return machines.getOrDefault(host, ownMachine);
    }

    /** Returns the CPUs that the host's daemon may use, and that its full topology does not have. */
    public Ranges cpusLeftOutOn(String host) {
        DaemonUp report = get(daemonOf(host)).report;
        return report == null
                ? Ranges.NONE
                : report.machine().cpus().without(machineOf(host).cpus());
    }

    /** Returns the limits that the host's daemon had when it came up, or none if it has no daemon that is up. */
    public List<NodeLimit> limitsOf(Destination host) {
        DaemonUp report = get(daemonOf(host.name())).report;
        return report != null && isUp(host) ? report.limits() : List.of();
    }

    public boolean isLost(int daemon) {
        return daemons.get(daemon).lost;
    }

    /** The hosts that fell silent or did not start their daemon, and have had none since. */
    public Set<String> silentHosts() {
        Set<String> hosts = new HashSet<>(indexOfHost.keySet());
        hosts.removeIf(host -> !daemons.get(daemonOf(host)).silent);
        return hosts;
    }

    /** The hosts whose daemons are not up yet. */
    public List<String> awaitedHosts() {
        List<String> hosts = new ArrayList<>();
        for (DaemonEntry daemon : daemons) {
            if (daemon.report == null && !daemon.lost) {
                hosts.add(daemon.target.host());
            }
        }
        return hosts;
    }
}
