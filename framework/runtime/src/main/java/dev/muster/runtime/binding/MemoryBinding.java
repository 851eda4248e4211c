package dev.muster.runtime.binding;

import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.odls.MemoryPolicy;
import dev.muster.odls.MemoryPolicy.Mode;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Topology;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The value of {@code --bind-memory}: the NUMA nodes that each rank's memory comes from. */
public final class MemoryBinding {
    private static final String ALL = "all";

    private final String text;
    private final Mode mode;
    private final boolean everyNode;

    /** One entry for all of a host's ranks, or one for each, or none if a rank takes the nodes of its CPUs. */
    private final List<Ranges> list = new ArrayList<>();

    /** Reads a value other than "none", or refuses. It also takes the words of numactl and hwloc. */
    public MemoryBinding(String text) {
        this.text = text;
        String[] words = text.toLowerCase(Locale.ROOT).split(":", 2);
        mode = switch (words[0]) {
            case "strict", "bind", "local" -> Mode.STRICT;
            case "preferred" -> Mode.PREFERRED;
            case "interleaved", "interleave" -> Mode.INTERLEAVED;
            default ->
                throw refusal("Give strict, preferred, interleaved or none. NUMA nodes may follow, as in strict:2.");
        };
        String nodes = words.length > 1 ? words[1] : "";
        everyNode = nodes.equals(ALL);
        for (String entry : nodes.isEmpty() || everyNode ? new String[0] : nodes.split("/", -1)) {
            list.add(CpuSet.numbers(entry)
                    .orElseThrow(() -> refusal("Give NUMA nodes as 0-1,4 or as all, or each rank's as 2/3.")));
        }
    }

    /** Returns the value as a {@link Binding} holds it, which is "" for the kernel's default. Or refuses. */
    public static String checked(String text) {
        String value = text.strip();
        return value.matches("(?i)none|firsttouch") ? "" : new MemoryBinding(value).text;
    }

    /** Whether it names no NUMA nodes. */
    boolean followsCpus() {
        return list.isEmpty() && !everyNode;
    }

    /** Whether it would keep one of these ranks to nothing less than the whole host, because the rank is not bound. */
    public boolean lacksCpus(Topology machine, List<Ranges> cpus) {
        return followsCpus() && mode != Mode.INTERLEAVED && machine.count(Level.NUMA) > 1 && cpus.contains(Ranges.NONE);
    }

    /** Refuses what {@link #of} would, a list that is too short, and ranks that lack CPUs unless they {@code mayBeUnbound}. */
    public void check(Topology machine, List<Ranges> cpus, boolean mayBeUnbound) {
        if (list.size() > 1 && list.size() < cpus.size()) {
            throw new Refusal(
                    "--bind-memory " + text + " has too few entries for " + cpus.size() + " ranks",
                    "Give one for each rank of a host, or one for all.");
        }
        if (!mayBeUnbound && lacksCpus(machine, cpus)) {
            throw new Refusal(
                    "--bind-memory " + text + " finds no NUMA node for a rank that is not bound to CPUs",
                    "Bind the ranks, as with --map-by numa --bind-to numa, or name the nodes, as in strict:0.");
        }
        of(machine, cpus);
    }

    /** Returns the policy of each of a host's ranks, which have these CPUs; or refuses. Ranks go round a list. */
    public List<MemoryPolicy> of(Topology machine, List<Ranges> cpus) {
        Ranges usable = usableNodes(machine);
        List<MemoryPolicy> policies = new ArrayList<>();
        for (Ranges own : cpus) {
            Ranges nodes;
            if (everyNode) {
                nodes = usable;
            } else if (list.isEmpty()) {
                Topology part = own.isEmpty() ? machine : machine.within(own);
                Ranges near = nodesOf(part);
                if (near.isEmpty()) {
                    throw new Refusal(
                            "--bind-memory " + text + " finds no NUMA node for a rank on "
                                    + part.cpus().named("CPU"),
                            "Map by numa, which passes over CPUs whose node is offline, or name the nodes.");
                }
                nodes = near.without(near.without(usable));
                require(nodes.isEmpty() ? near : nodes, usable);
            } else {
                nodes = list.get(policies.size() % list.size());
                require(nodes, usable);
            }
            policies.add(new MemoryPolicy(mode, nodes));
        }
        return policies;
    }

    private void require(Ranges nodes, Ranges usable) {
        if (!nodes.without(usable).isEmpty()) {
            throw new Refusal(
                    "cannot bind memory to " + nodes.without(usable).named("NUMA node") + ": only that of "
                            + usable.named("NUMA node") + " may be used",
                    "Name nodes among those, as in --bind-memory " + text.split(":", 2)[0] + ":" + usable.get(0) + ".");
        }
    }

    /** A topology that tells nothing of memory leaves the check to the kernel. */
    private Ranges usableNodes(Topology machine) {
        List<Integer> ids = new ArrayList<>();
        for (Topology.NumaNode node : machine.numaNodes()) {
            // Nobody means a GPU's memory by "all".
            if (node.bytes() != 0 && !(everyNode && node.kind().equals("GPUMemory"))) {
                ids.add(node.id());
            }
        }
        return ids.isEmpty() ? nodesOf(machine) : Ranges.of(ids);
    }

    private static Ranges nodesOf(Topology part) {
        return Ranges.of(part.threads().stream()
                .mapToInt(Topology.Cpu::numa)
                .filter(node -> node != Topology.NO_NUMA_NODE)
                .distinct()
                .toArray());
    }

    private Refusal refusal(String remedy) {
        return new Refusal("--bind-memory cannot be '" + text + "'", remedy);
    }
}
