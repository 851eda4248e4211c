package dev.muster.runtime.scheduling;

import dev.muster.core.Node;
import dev.muster.mca.Selector;
import dev.muster.ras.Host;
import dev.muster.ras.Ras;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Policy;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.binding.Binding;
import dev.muster.runtime.fleet.DaemonTable;
import dev.muster.runtime.placement.Aliases;
import dev.muster.runtime.placement.NameService;
import dev.muster.runtime.placement.PlacementRequest;
import dev.muster.runtime.placement.Planner;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The hosts that spawned jobs may use: those of the first job, and those that spawns have added. */
public final class SpawnHosts {
    private final Node node;
    private final Selector selector;
    private final DaemonTable table;
    private final NameService names;
    private final JobMapper first;
    private List<Host> added = List.of();

    SpawnHosts(Node node, Selector selector, DaemonTable table, NameService names, JobMapper first) {
        this.node = node;
        this.selector = selector;
        this.table = table;
        this.names = names;
        this.first = first;
    }

    /** Returns them all, with what {@link #toAdd} has returned. */
    public List<Host> with(List<Host> more) {
        return overlay(overlay(first.hosts(), added), more);
    }

    /** Offers what {@link #toAdd} has returned to all later spawns. */
    public void add(List<Host> more) {
        added = overlay(added, more);
    }

    /**
     * Returns the hosts of these lists that are new, or that gain slots. The lists go the way of {@code --host}, so what
     * lies outside a DVM or a scheduler's allocation is refused.
     */
    public List<Host> toAdd(List<PlacementRequest.Part> lists) {
        List<Host> more = List.of();
        for (PlacementRequest.Part list : lists) {
            PlacementRequest naming = new PlacementRequest(
                    List.of(list),
                    new Policy(List.of()),
                    PlacementRequest.Numbering.AS_MAPPED,
                    Optional.empty(),
                    false,
                    Binding.DEFAULT);
            List<Host> named = selector.retry(() -> new Planner(
                            node,
                            first.findsOwnHosts()
                                    ? selector.inTurn(Frameworks.RAS)
                                    : List.<Ras>of((_, _) -> first.hosts()),
                            selector.inTurn(Frameworks.RMAPS),
                            naming,
                            names))
                    .allHosts();
            if (first.findsOwnHosts()) {
                more = overlay(more, gains(with(more), named));
            }
        }
        return more;
    }

    /** A host that is known keeps its name, its limit and its settings. */
    private List<Host> gains(List<Host> known, List<Host> named) {
        Map<String, Host> byName = new LinkedHashMap<>();
        known.forEach(host -> byName.put(host.name(), host));
        UnaryOperator<String> knownName =
                Aliases.among(byName.keySet(), named.stream().map(Host::name).toList(), node, names);
        List<Host> gains = new ArrayList<>();
        for (Host host : named) {
            Host former = byName.get(knownName.apply(host.name()));
            if (former == null) {
                gains.add(host);
            } else if (host.basis() == Host.Basis.STATED && host.slots() > slotsOf(former)) {
                gains.add(former.plus(Host.stated(former.name(), host.slots() - former.slots(), host.origin())));
            }
        }
        return gains;
    }

    /** A host with no count has as many as its cores, which a smaller count must not take away. */
    private int slotsOf(Host host) {
        if (host.basis() == Host.Basis.CORES_OR_MORE) {
            return Host.MAX_SLOTS;
        }
        boolean counted = host.basis() != Host.Basis.STATED
                && first.planner().hosts().stream()
                        .anyMatch(to -> to.name().equals(host.name()) && table.knowsMachineOf(to));
        return counted ? Math.max(host.slots(), table.machineOf(host.name()).count(Level.CORE)) : host.slots();
    }

    private static List<Host> overlay(List<Host> hosts, List<Host> more) {
        if (more.isEmpty()) {
            return hosts;
        }
        Map<String, Host> byName = new LinkedHashMap<>();
        hosts.forEach(host -> byName.put(host.name(), host));
        more.forEach(host -> byName.put(host.name(), host));
        return List.copyOf(byName.values());
    }
}
