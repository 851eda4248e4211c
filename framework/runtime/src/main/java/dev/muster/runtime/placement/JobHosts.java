package dev.muster.runtime.placement;

import dev.muster.core.HostList;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Refusal;
import dev.muster.ras.Host;
import dev.muster.ras.Host.Basis;
import dev.muster.ras.NamedHosts;
import dev.muster.ras.Ras;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** The job's hosts, and which of them each program may use. */
final class JobHosts {
    /**
     * A host as one program sees it.
     *
     * @param index its position in the pool
     * @param named the program's own mention of it, if that limits the program's part of the slots
     */
    record Share(int index, Host host, @Nullable Host named) {}

    static final Parameter<String> EXCLUDE =
            Parameter.text("ras_base_exclude", "", "Hosts to pass over, such as node[3-4],node9");

    static final Parameter<Boolean> LOCAL_FIRST = Parameter.flag(
            "rmaps_base_local_first",
            false,
            "Whether this machine is filled first, wherever the list of hosts has it.");

    private final MachineNames machines;
    private final List<Host> allocated;
    private final List<Host> hosts;
    private final List<List<Share>> shares = new ArrayList<>();

    JobHosts(Node node, Iterable<Ras> allocators, PlacementRequest request, HostLists lists, NameService nameService) {
        machines = new MachineNames(node, nameService);
        List<Host> excluded = excluded(node);
        machines.learn(lists.mentions());
        allocated = allocate(node, allocators, lists.merged(machines));
        // A scheduler knows its hosts only by its own names, so these come first.
        List<Host> known = new ArrayList<>(allocated);
        known.addAll(excluded);
        machines.learn(known);
        hosts = machines.merge(allocated);
        List<Share> all = new ArrayList<>(hosts.size());
        for (Host host : hosts) {
            all.add(new Share(all.size(), host, null));
        }
        for (NamedHosts named : lists.merged(machines)) {
            List<Share> narrowed = without(excluded, narrow(narrow(all, named.hostfile()), named.hostOption()));
            shares.add(request.noLocal() ? remote(narrowed) : node.get(LOCAL_FIRST) ? localFirst(narrowed) : narrowed);
        }
    }

    private List<Share> localFirst(List<Share> offered) {
        List<Share> ordered = new ArrayList<>(offered.size());
        for (Share share : offered) {
            ordered.add(machines.isLocal(share.host) ? 0 : ordered.size(), share);
        }
        return ordered;
    }

    private JobHosts(JobHosts former) {
        machines = former.machines;
        allocated = former.allocated;
        hosts = former.hosts;
    }

    /** Returns the same without some hosts, or refuses if a program is left with none. */
    JobHosts around(Set<String> names) {
        JobHosts rest = new JobHosts(this);
        for (List<Share> ofProgram : shares) {
            rest.shares.add(ofProgram.stream()
                    .filter(share -> !names.contains(share.host.name()))
                    .toList());
            if (rest.shares.getLast().isEmpty()) {
                throw new Refusal("no host is left", "List a spare host.");
            }
        }
        return rest;
    }

    /** Returns the same with only the hosts that a job of one program takes. */
    JobHosts within(NodeRange nodes, ToIntFunction<Share> load) {
        JobHosts chosen = new JobHosts(this);
        chosen.shares.add(nodes.choose(shares.getFirst(), load));
        return chosen;
    }

    List<Host> hosts() {
        return hosts;
    }

    List<Share> sharesOf(int program) {
        return shares.get(program);
    }

    /** Returns the positions of the hosts that any program may use. */
    BitSet usable() {
        BitSet usable = new BitSet();
        for (List<Share> ofProgram : shares) {
            for (Share share : ofProgram) {
                usable.set(share.index);
            }
        }
        return usable;
    }

    Destination destination(int index) {
        Host host = hosts.get(index);
        boolean byHead = machines.isServedByHead(host);
        return new Destination(
                host.name(),
                host.user(),
                byHead,
                host.group(),
                host.interfaceName(),
                !byHead && machines.isLocal(host));
    }

    /** The hosts as the ras component gave them, repeats included. */
    List<Host> allocated() {
        return allocated;
    }

    /** Returns what the pool calls the machine of that name. */
    String nameOf(String name) {
        return machines.firstName(name);
    }

    private static List<Host> excluded(Node node) {
        List<Host> excluded = new ArrayList<>();
        Host.Origin origin = new Host.Origin(EXCLUDE.name(), "--mca " + EXCLUDE.name());
        for (String name : HostList.parse(node.get(EXCLUDE)).names()) {
            excluded.add(Host.stated(name, 0, origin));
        }
        return excluded;
    }

    private List<Share> without(List<Host> excluded, List<Share> offered) {
        if (excluded.isEmpty()) {
            return offered;
        }
        Set<String> names = new LinkedHashSet<>();
        for (Host host : excluded) {
            names.add(machines.firstName(host.name()));
        }
        List<Share> kept = new ArrayList<>(offered);
        kept.removeIf(share -> names.contains(share.host.name()));
        if (kept.isEmpty()) {
            throw new Refusal(
                    EXCLUDE.name() + " leaves no host: it names " + HostList.of(new ArrayList<>(names)),
                    "Exclude fewer hosts, or name others.");
        }
        return kept;
    }

    private static List<Host> allocate(Node node, Iterable<Ras> allocators, List<NamedHosts> programs) {
        for (Ras allocator : allocators) {
            List<Host> allocated = allocator.allocate(node, programs);
            if (!allocated.isEmpty()) {
                return allocated;
            }
        }
        throw new Refusal("no ras component has hosts for the job", "Allow one that does with --mca ras.");
    }

    /** Keeps the named hosts, in the order of their naming. */
    private List<Share> narrow(List<Share> offered, List<Host> named) {
        if (named.isEmpty()) {
            return offered;
        }
        Map<String, Share> byName = new LinkedHashMap<>();
        for (Share share : offered) {
            byName.put(share.host.name(), share);
        }
        List<Share> kept = new ArrayList<>(named.size());
        List<String> outside = new ArrayList<>();
        for (Host mention : named) {
            Share share = byName.get(mention.name());
            if (share == null) {
                outside.add(mention.name());
            } else {
                kept.add(refine(share, mention));
            }
        }
        if (!outside.isEmpty()) {
            String command = offered.getFirst().host.origin().setting();
            throw new Refusal(
                    named.getFirst().origin().source() + " names " + HostList.of(outside) + ", outside "
                            + offered.getFirst().host.origin().source() + ", which has "
                            + HostList.of(new ArrayList<>(byName.keySet())),
                    "Name only hosts of that list, or add these to it"
                            + (command.startsWith("muster ") ? " with '" + command + "'." : "."));
        }
        return kept;
    }

    private Share refine(Share share, Host mention) {
        Host host = hosts.get(share.index).withSettingsOf(mention);
        String user = mention.user();
        if (user != null) {
            host = host.withUser(user);
        }
        if (mention.maxSlots() < host.maxSlots()) {
            host = host.withMaxSlots(mention.maxSlots());
        }
        hosts.set(share.index, host);
        // A bare name only picks a host whose slots come from elsewhere.
        boolean limits = mention.basis() == Basis.STATED
                || (mention.basis() == Basis.MENTIONS && host.basis() == Basis.MENTIONS);
        boolean tighter = share.named == null || mention.slots() < share.named.slots();
        return new Share(share.index, host, limits && tighter ? mention : share.named);
    }

    private List<Share> remote(List<Share> offered) {
        List<Share> remote = new ArrayList<>(offered);
        remote.removeIf(share -> machines.isLocal(share.host));
        if (remote.isEmpty()) {
            throw new Refusal(
                    "--nolocal leaves no host: the only one is this machine, "
                            + offered.getFirst().host.name(),
                    "Name other hosts with --host or --hostfile, or drop --nolocal.");
        }
        return remote;
    }
}
