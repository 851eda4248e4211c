package dev.muster.topology;

import dev.muster.core.Ranges;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Topology;
import dev.muster.rmaps.Topology.NumaNode;
import dev.muster.rmaps.TopologyBuilder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Makes a topology of hwloc's objects. A core or socket is known by its lowest CPU, as it is when it comes from sysfs. */
final class HwlocTree {
    private record Cache(Level level, Ranges cpus) {}

    /** hwloc 2 does not say which of the NUMA nodes near a CPU the kernel puts it in. The first in this order is taken. */
    private static final Comparator<NumaNode> OWN_FIRST = Comparator.comparing(
                    (NumaNode node) -> !node.kind().isEmpty() && !node.kind().equals("DRAM"))
            .thenComparingInt(node -> node.nearCpus().size())
            .thenComparingInt(NumaNode::id);

    private static final String INSTRUCTION_CACHE = "2";

    private final Set<Integer> threads = new TreeSet<>();
    private final Map<Integer, Integer> coreOfCpu = new HashMap<>();
    private final Map<Integer, Integer> socketOfCpu = new HashMap<>();
    private final List<Cache> caches = new ArrayList<>();
    private final List<NumaNode> withCpus = new ArrayList<>();
    private final List<NumaNode> withoutCpus = new ArrayList<>();
    private final HwlocDevices devices;

    private HwlocTree(int version) {
        devices = new HwlocDevices(version);
    }

    /** Throws {@link IllegalArgumentException} with what is wrong. */
    static Topology read(HwlocObject document, int version) {
        List<HwlocObject> roots = document.children("object");
        if (roots.size() != 1) {
            throw new IllegalArgumentException("it describes " + roots.size() + " machines");
        }
        HwlocTree tree = new HwlocTree(version);
        tree.visit(roots.getFirst(), Ranges.NONE);
        return tree.build(roots.getFirst(), document.children("cpukind"));
    }

    private void visit(HwlocObject object, Ranges ofParent) {
        Ranges own = object.set("cpuset");
        Ranges near = own.isEmpty() ? ofParent : own;
        switch (object.type()) {
            case "PU" -> {
                if (!threads.add(object.osIndex())) {
                    throw new IllegalArgumentException("it has CPU " + object.osIndex() + " twice");
                }
            }
            case "Core" -> noteLowest(coreOfCpu, own);
            case "Package", "Socket" -> noteLowest(socketOfCpu, own);
            case "Cache", "L1Cache", "L2Cache", "L3Cache" -> addCache(object, own);
            case "NUMANode" -> {
                String kind = object.text("subtype").isEmpty() ? object.info("Type") : object.text("subtype");
                (own.isEmpty() ? withoutCpus : withCpus)
                        .add(new NumaNode(object.osIndex(), object.number("local_memory", 0), kind, near));
            }
            case "PCIDev" -> {
                devices.addPci(object, near);
                return;
            }
            case "OSDev" -> {
                devices.addWithoutPci(object, near);
                return;
            }
            default -> {}
        }
        for (HwlocObject child : object.children("object")) {
            visit(child, near);
        }
    }

    private static void noteLowest(Map<Integer, Integer> lowestOfCpu, Ranges cpus) {
        for (int cpu : cpus.toArray()) {
            lowestOfCpu.put(cpu, cpus.get(0));
        }
    }

    /** hwloc 1 has one type for all caches. */
    private void addCache(HwlocObject cache, Ranges cpus) {
        String level = cache.type().equals("Cache")
                ? cache.text("depth")
                : cache.type().substring(1, 2);
        if (!cache.text("cache_type").equals(INSTRUCTION_CACHE)) {
            Level.named("l" + level + "cache").ifPresent(known -> caches.add(new Cache(known, cpus)));
        }
    }

    private Topology build(HwlocObject root, List<HwlocObject> kinds) {
        TopologyBuilder builder = new TopologyBuilder(allowedCpus(root));
        caches.forEach(cache -> builder.cache(cache.level, cache.cpus));
        addKinds(builder, kinds);
        List<NumaNode> nodes = new ArrayList<>(withCpus);
        nodes.addAll(withoutCpus);
        boolean sized = nodes.stream().anyMatch(node -> node.bytes() > 0);
        Ranges allowed = root.setOrAll("allowed_nodeset");
        for (NumaNode node : nodes) {
            if (allowed.contains(node.id())) {
                builder.numaNode(sized ? node : new NumaNode(node.id(), -1, node.kind(), node.nearCpus()));
            }
        }
        if (nodes.isEmpty()) {
            // hwloc 1 gives a machine that has one NUMA node none.
            builder.numaNode(new NumaNode(0, root.number("local_memory", -1), "", Ranges.of(threads)));
        }
        devices.addTo(builder);
        return builder.build();
    }

    /**
     * hwloc writes them from the most frugal to the most powerful, and names only Intel's. Elsewhere one design may make several
     * kinds, so speeds serve as names unless there are more than two.
     */
    private static void addKinds(TopologyBuilder builder, List<HwlocObject> kinds) {
        boolean bySpeed = kinds.stream().map(HwlocTree::speedOf).distinct().count() <= 2;
        for (HwlocObject kind : kinds) {
            String type = kind.info("CoreType");
            builder.coreKind(
                    new Topology.CoreKind(type.isEmpty() && bySpeed ? speedOf(kind) : type, kind.set("cpuset")));
        }
    }

    /** Cores of one design have the same base frequency, even where a few of them boost higher. */
    private static String speedOf(HwlocObject kind) {
        String base = kind.info("FrequencyBaseMHz");
        String megahertz = base.isEmpty() ? kind.info("FrequencyMaxMHz") : base;
        return megahertz.isEmpty() ? "" : megahertz + " MHz";
    }

    private Topology allowedCpus(HwlocObject root) {
        Map<Integer, Integer> numaOfCpu = new HashMap<>();
        withCpus.sort(OWN_FIRST);
        for (NumaNode node : withCpus) {
            for (int cpu : node.nearCpus().toArray()) {
                numaOfCpu.putIfAbsent(cpu, node.id());
            }
        }
        Ranges allowed = root.setOrAll("allowed_cpuset");
        Ranges online = root.setOrAll("online_cpuset");
        // hwloc drops a package that contradicts the caches.
        int ofTheRest = threads.stream()
                .filter(cpu -> !socketOfCpu.containsKey(cpu))
                .findFirst()
                .orElse(0);
        List<Topology.Cpu> cpus = new ArrayList<>();
        for (int cpu : threads) {
            if (allowed.contains(cpu) && online.contains(cpu)) {
                cpus.add(new Topology.Cpu(
                        cpu,
                        coreOfCpu.getOrDefault(cpu, cpu),
                        numaOfCpu.getOrDefault(cpu, numaOfCpu.isEmpty() ? 0 : Topology.NO_NUMA_NODE),
                        socketOfCpu.getOrDefault(cpu, ofTheRest)));
            }
        }
        if (cpus.isEmpty()) {
            throw new IllegalArgumentException(threads.isEmpty() ? "it has no CPU" : "it allows none of its CPUs");
        }
        return new Topology(cpus);
    }
}
