package dev.muster.runtime;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.plm.Target;
import dev.muster.rmaps.Topology;
import dev.muster.routed.Routes;
import dev.muster.routed.shared.Router;
import dev.muster.runtime.placement.Destination;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the head knows of each daemon, past and present. One that is started again gets a new index. */
final class Census {
    static final class Member {
        final Target target;
        String rack = "";

        @Nullable
        DaemonReport report;
        /** Lost, never started, or hanging on one that was lost. */
        boolean gone;

        boolean orphan;
        /** Its host has given no sign of being up, since it fell silent or did not start a daemon. */
        boolean silent;
        /** Why it has been told to end. */
        @Nullable
        String dismissal;

        boolean staysUp() {
            return !gone && dismissal == null;
        }

        Member(Target target) {
            this.target = target;
        }
    }

    private final List<Member> daemons = new ArrayList<>();
    private final Map<String, Integer> indexOfHost = new HashMap<>();
    private final Map<String, Topology> machines = new HashMap<>();
    private final Topology ownMachine;

    Census(Node head) {
        ownMachine = head.facility(Topology.class);
        daemons.add(new Member(new Target(Router.HEAD, head.hostName(), null)));
        daemons.getFirst().report = new DaemonReport(Router.HEAD, Router.HEAD, Bytes.EMPTY, ownMachine);
    }

    /** Returns the host's daemon, which is a new one unless it has one that stays up. */
    Member enrol(Destination host) {
        Member member = get(daemonOf(host.name()));
        if (!host.thisMachine() && (!indexOfHost.containsKey(host.name()) || !member.staysUp())) {
            boolean silent = member.silent;
            member = new Member(new Target(size(), host.name(), host.user()));
            member.silent = silent;
            indexOfHost.put(host.name(), size());
            daemons.add(member);
        }
        member.rack = host.rack();
        return member;
    }

    void up(DaemonReport report) {
        get(report.index()).report = report;
        get(report.index()).silent = false;
        machines.put(hostOf(report.index()), report.machine());
    }

    Member get(int daemon) {
        return daemons.get(daemon);
    }

    List<Member> all() {
        return daemons;
    }

    int size() {
        return daemons.size();
    }

    /** Any host that was not given a daemon of its own is this machine. */
    int daemonOf(String host) {
        return indexOfHost.getOrDefault(host, Router.HEAD);
    }

    String hostOf(int daemon) {
        return daemons.get(daemon).target.host();
    }

    /** Whether the host has a daemon that is up. */
    boolean covers(Destination host) {
        Member daemon = daemons.get(daemonOf(host.name()));
        return host.thisMachine()
                || (indexOfHost.containsKey(host.name()) && daemon.report != null && daemon.staysUp());
    }

    boolean knowsMachineOf(Destination host) {
        return host.thisMachine() || machines.containsKey(host.name());
    }

    Topology machineOf(String host) {
        return machines.getOrDefault(host, ownMachine);
    }

    boolean isGone(int daemon) {
        return daemons.get(daemon).gone;
    }

    /** Whether it is gone only through another's loss, and so may still hear a command. */
    boolean isOrphan(int daemon) {
        return daemons.get(daemon).orphan;
    }

    /** The hosts that fell silent or did not start their daemon, and have had none since. */
    Set<String> silentHosts() {
        Set<String> hosts = new HashSet<>(indexOfHost.keySet());
        hosts.removeIf(host -> !daemons.get(daemonOf(host)).silent);
        return hosts;
    }

    /** The hosts whose daemons are not up yet. */
    List<String> awaitedHosts() {
        List<String> hosts = new ArrayList<>();
        for (Member daemon : daemons) {
            if (daemon.report == null && !daemon.gone) {
                hosts.add(daemon.target.host());
            }
        }
        return hosts;
    }

    /** The daemons that are up. */
    Ranges present() {
        int[] indices = new int[size()];
        int count = 0;
        for (Member daemon : daemons) {
            if (daemon.report != null && !daemon.gone) {
                indices[count++] = daemon.target.index();
            }
        }
        return Ranges.of(Arrays.copyOf(indices, count));
    }

    /** Daemons end with the one that started them or that they are routed through, which has a lower index. */
    void markOrphans(int lost, Routes routes) {
        for (int below = lost + 1; below < size(); below++) {
            Member member = daemons.get(below);
            DaemonReport report = member.report;
            if (!member.gone
                    && ((report != null && isGone(report.launcher()))
                            || (below < routes.size() && isGone(routes.parent(below))))) {
                member.gone = true;
                member.orphan = true;
            }
        }
    }
}
